// Answering a query from the index. The twin of search/engine.py.
import { below } from "./search-index.js";
import { PASSAGE, fold, has, parse } from "./search-query.js";
import { ownerOf, passageOf, score } from "./search-ranking.js";
import { bestBy, snippet } from "./search-snippet.js";

const LEAN_BOOST = 1.5;
const MAX_PAGES = 3;
const PAGE_SHARE = 0.3;

const rounded = (value) => Math.floor(value * 1e6 + 0.5);
const plainName = (name) => name.replace(/^#|[ _-]/g, "");

// `hits` and `pages` are promises, so that each can be shown as soon as its text arrives.
export async function search(index, text, { limit = 10, lens = "all", filters = [], sort = "relevance" } = {}) {
  const { wording, lenses: kindsOf, decisionOf: homes } = index.manifest;
  const records = index.recordCount;
  let query, found, scores;
  for (const asQuestion of [false, true]) {
    query = parse(text, wording, asQuestion);
    found = await Promise.all(query.terms.map((term) => index.positions(term)));
    scores = score(index, query.terms, found);
    if (query.isQuestion || scores.matches.includes(true) || !has(wording.sentence, fold(text))) break;
  }
  const conditions = [...query.filters, ...filters.map(([name, value]) => [name, fold(value), true])];
  const { matches, documents } = scores;
  if (!query.terms.length && !conditions.length) matches.fill(false);
  for (const term of query.excluded) {
    for (const at of await index.positions(term)) matches[ownerOf(index, passageOf(at))] = false;
  }
  const matching = [...matches.keys()].filter((document) => matches[document]);
  const meets = await meeting(index, conditions);
  const allowed = matching.filter((document) => document < records && meets(document));
  const lenses = { all: () => true };
  for (const [name, kinds] of Object.entries(kindsOf)) lenses[name] = ofKinds(index, kinds);
  if (query.lean) for (const document of allowed.filter(lenses[query.lean])) documents[document] *= LEAN_BOOST;

  const ranked = (some) => some.sort((a, b) => rounded(documents[b]) - rounded(documents[a]));
  const hits = ranked(allowed.filter(lenses[lens]));
  if (hits.length && (sort === "date" || !query.terms.length)) {
    const { dates } = await index.facets();
    hits.sort((a, b) => (dates[a] < dates[b]) - (dates[a] > dates[b]));
  }
  const floor = query.isQuestion ? PAGE_SHARE * hits.reduce((best, d) => Math.max(best, documents[d]), 0) : 0;
  let pages = ranked(matching.filter((page) => page >= records && documents[page] >= floor));
  const decisions = pages.filter((page) => page - records < homes.length && meets(homes[page - records]));
  if (lens !== "all" || conditions.length) pages = lens !== "outcome" ? decisions : [];
  else if (query.lean === "why") pages = [...new Set([...decisions, ...pages])];
  const described = (document) => {
    const hit = hitOf(index, document, query, found, scores);
    hit.catch(() => {}); // whoever awaits it sees the error, and an overtaken search awaits none
    return hit;
  };
  return {
    total: hits.length,
    counts: Object.fromEntries(Object.entries(lenses).map(([name, test]) => [name, allowed.filter(test).length])),
    hits: hits.slice(0, limit).map(described),
    pages: pages.slice(0, MAX_PAGES).map(described),
  };
}

function ofKinds({ manifest }, kinds) {
  const wanted = manifest.kinds.map((kind) => kinds.map(fold).includes(fold(kind)));
  return (document) => wanted[manifest.kindOf[document]];
}

// Values of one filter are alternatives. Different filters must all hold.
async function meeting(index, conditions) {
  const [wanted, refused] = [{}, []];
  for (const [name, value, mustHold] of conditions) {
    (mustHold ? (wanted[name] ??= []) : refused).push(await membersOf(index, name, value));
  }
  return (document) => {
    const any = (tests) => tests.some((test) => test(document));
    return Object.values(wanted).every(any) && !any(refused);
  };
}

async function membersOf(index, name, value) {
  if (name === "kind") return ofKinds(index, [value]);
  const { dates, values, formerProjects } = await index.facets();
  if (name === "from" || name === "to") {
    const limit = (value.match(/[0-9]+/g) ?? []).map((part) => part.padStart(2, "0")).join("-");
    return (document) => {
      const day = dates[document].slice(0, limit.length);
      return /^[0-9]{4}/.test(limit) && day !== "" && (name === "from" ? day >= limit : day <= limit);
    };
  }
  for (const [former, present] of Object.entries(formerProjects)) {
    if (["project", "topic"].includes(name) && plainName(fold(former)) === plainName(value)) value = fold(present);
  }
  const named = Object.entries(values[name] ?? {}).filter(([written]) => plainName(fold(written)) === plainName(value));
  const members = new Set(named.flatMap(([, documents]) => documents));
  return (document) => members.has(document);
}

async function hitOf(index, document, query, found, scores) {
  const [heading, end] = index.starts.slice(document, document + 2);
  const matches = query.terms.flatMap((term, number) => {
    const all = term.isShown ? found[number] : [];
    const length = Math.min(...term.spellings.map(({ text }) => [...text].length));
    const own = all.slice(below(all, (heading + 1) * PASSAGE), below(all, end * PASSAGE));
    return Array.from(own, (at) => [at, length, number]);
  });
  matches.sort((a, b) => a[0] - b[0]);
  const holders = [...new Set(matches.map(([at]) => passageOf(at)))];
  const best = bestBy(holders, (passage) => rounded(scores.passages[passage])) ?? heading;
  const passage = await index.passage(document, best);
  const within = matches.filter(([at]) => passageOf(at) === best).map(([at, ...rest]) => [at % PASSAGE, ...rest]);
  const url = passage.url + (passage.anchor ? `#${passage.anchor}` : "");
  const isMarkdown = passage.role !== "tool" && passage.role !== "system" && !passage.caption;
  const runs = snippet(passage.text, within, isMarkdown && index.manifest.markup);
  return { ...passage, url, snippet: passage.caption ? [[`${passage.caption}: `, false], ...runs] : runs };
}
