// Answering a query from the index. The twin of search/engine.py.
import { meeting, ofKinds, unknownFilters } from "./search-filters.js";
import { hitAt, hitIn } from "./search-hit.js";
import { fold, has, parse } from "./search-query.js";
import { highest, ownerOf, passageOf, rounded, score } from "./search-ranking.js";
import { lightenNames, namedProjects } from "./search-scope.js";
import { nearestSpelling } from "./search-spelling.js";

const LEAN_BOOST = 1.5;
const PROJECT_BOOST = 1.3;
const MAX_PAGES = 3;
const PAGE_SHARE = 0.3;
const COVERAGE_SHARE = 0.35;
const RESULT_BOOST = 1.2;
const DECISION_SHARE = 0.2;
const PATH = /^(?:\.?\/)?([^ "]*[./][^ "]*[^ "./?])$/u;

// Whoever awaits the promise sees its error, and an overtaken search awaits none.
function quietly(promise) {
  promise.catch(() => {});
  return promise;
}

// `hits`, `pages` and `changes` hold promises, so that each can be shown as soon as its text arrives.
export async function search(index, text, { limit = 10, lens = "all", filters = [], sort = "relevance" } = {}) {
  const { lenses: kindsOf, decisionOf: homes } = index.manifest;
  const records = index.recordCount;
  const found = await find(index, text);
  const { query, scores: { matches, documents, coverage } } = found;
  const conditions = [...query.filters, ...filters.map(([name, value]) => [name, fold(value), true])];
  const meets = await meeting(index, conditions);
  if (!query.terms.length && !conditions.length) matches.fill(false);
  for (const term of query.excluded) {
    for (const at of await index.positions(term)) matches[ownerOf(index, passageOf(at))] = false;
  }
  const isAllowed = (document) => document < records && meets(document);
  let matching = [...matches.keys()].filter((document) => matches[document]);
  if (query.isQuestion) {
    const fullest = highest(matching.filter(isAllowed).map((document) => coverage[document]));
    matching = matching.filter((document) => coverage[document] >= COVERAGE_SHARE * fullest);
  }
  const allowed = matching.filter(isAllowed);
  const lenses = { all: () => true };
  for (const [name, kinds] of Object.entries(kindsOf)) lenses[name] = ofKinds(index, kinds);
  const aim = lens === "all" ? query.lean : lens;
  favour(index, found, aim, lenses);

  const ranked = (some) => some.sort((a, b) => rounded(documents[b]) - rounded(documents[a]));
  const hits = ranked(allowed.filter(lenses[lens]));
  if (hits.length && (sort === "date" || !query.terms.length)) hits.sort(await newestFirst(index));
  const floor = query.isQuestion ? PAGE_SHARE * highest(hits.map((document) => documents[document])) : 0;
  let pages = ranked(matching.filter((page) => page >= records && documents[page] >= floor));
  const decisions = pages.filter((page) => page - records < homes.length && meets(homes[page - records]));
  if (lens !== "all" || conditions.length) pages = lens !== "outcome" ? decisions : [];
  else if (query.lean === "why") pages = [...new Set([...decisions, ...pages])];
  const changes = await changesOf(index, query.words, (document) => isAllowed(document) && lenses[lens](document));
  const unknown = query.terms.filter((term, number) => term.word && !found.positions[number].length);
  return {
    total: hits.length,
    counts: Object.fromEntries(Object.entries(lenses).map(([name, test]) => [name, allowed.filter(test).length])),
    hits: hits.slice(0, limit).map((document) => quietly(hitIn(index, document, found, aim))),
    pages: pages.slice(0, MAX_PAGES).map((document) => quietly(hitIn(index, document, found))),
    changes: changes.slice(0, limit).map(([document, place]) => quietly(hitAt(index, document, place, []))),
    changeCount: changes.length,
    unknownWords: await Promise.all(unknown.map(async ({ word }) => [word, await nearestSpelling(index, word)])),
    unknownFilters: await unknownFilters(index, conditions),
  };
}

// A sentence that matches nothing word for word is tried again as a question.
async function find(index, text, asQuestion = false) {
  const { wording } = index.manifest;
  const query = parse(text, wording, asQuestion);
  lightenNames(query, index.manifest.projects);
  const positions = await Promise.all(query.terms.map((term) => index.positions(term)));
  const scores = score(index, query.terms, positions);
  const isSettled = asQuestion || query.isQuestion || scores.matches.includes(true) || !has(wording.sentence, query.words);
  return isSettled ? { query, positions, scores } : find(index, text, true);
}

// Raises the scores of the records that suit the lens, and those of a project that is named.
function favour({ manifest, recordCount: records }, { query, scores: { documents } }, aim, lenses) {
  const named = namedProjects(query, manifest.projects);
  [...manifest.projectOf.keys(), ...manifest.decisionOf].forEach((record, document) => {
    if (named.includes(manifest.projects[manifest.projectOf[record]])) documents[document] *= PROJECT_BOOST;
  });
  const decided = new Float64Array(records);
  manifest.decisionOf.forEach((home, n) => (decided[home] = Math.max(decided[home], documents[records + n])));
  for (let record = 0; record < records; record++) {
    if (aim === "why") documents[record] += DECISION_SHARE * decided[record];
    if (aim === "outcome" && manifest.results[record]) documents[record] *= RESULT_BOOST;
    if (query.lean && lenses[query.lean](record)) documents[record] *= LEAN_BOOST;
  }
}

async function newestFirst(index) {
  const { dates } = await index.facets();
  return (a, b) => (dates[a] < dates[b]) - (dates[a] > dates[b]);
}

// The document and passage of each edit of the file that `words` names, newest first.
async function changesOf(index, words, isAllowed) {
  const path = words.match(PATH)?.[1];
  if (!path) return [];
  const positions = await index.positions({ spellings: ["⟦", "/"].map((before) => ({ text: `${before}${path}⟧` })) });
  const edits = Array.from(positions, (at) => {
    const document = ownerOf(index, passageOf(at));
    return [document, passageOf(at) - index.starts[document]];
  }).filter(([document]) => isAllowed(document));
  if (!edits.length) return [];
  const order = await newestFirst(index);
  return edits.reverse().sort(([a], [b]) => order(a, b));
}
