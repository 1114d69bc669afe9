// Choosing the passage that a hit shows and opens. The twin of search/hit.py.
import { below } from "./search-index.js";
import { PASSAGE } from "./search-query.js";
import { passageOf, rounded } from "./search-ranking.js";
import { bestBy, snippet } from "./search-snippet.js";

const ANSWERS = { why: 1, outcome: 2 };
const RIVAL_SHARE = 0.4;

export async function hitIn(index, document, { query, positions, scores }, aim) {
  const [heading, end] = index.starts.slice(document, document + 2);
  const matches = query.terms.flatMap((term, number) => {
    const all = term.isShown ? positions[number] : [];
    const length = Math.min(...term.spellings.map(({ text }) => [...text].length));
    const own = all.slice(below(all, (heading + 1) * PASSAGE), below(all, end * PASSAGE));
    return Array.from(own, (at) => [at - heading * PASSAGE, length, number]);
  });
  matches.sort((a, b) => a[0] - b[0]);
  const strengths = new Map(matches.map(([at]) => [passageOf(at), rounded(scores.passages[heading + passageOf(at)])]));
  let place = strongest([...strengths.keys()], strengths) ?? 0;
  if (aim) place = await aimed(index, document, place, strengths, aim, query.isQuestion);
  const within = matches.filter(([at]) => passageOf(at) === place).map(([at, ...rest]) => [at % PASSAGE, ...rest]);
  return hitAt(index, document, place, within);
}

export async function hitAt(index, document, place, matches) {
  const passage = await index.passage(document, place);
  const { projects, projectOf, markup } = index.manifest;
  const isSpoken = passage.role !== "tool" && passage.role !== "system";
  const isMarkdown = !passage.caption && (isSpoken || index.isSaid(document, place));
  const runs = snippet(passage, passage.isSignpost ? [] : matches, isMarkdown && markup);
  return {
    ...passage,
    url: passage.url + (passage.anchor ? `#${passage.anchor}` : ""),
    project: projects[projectOf[document]],
    isQuiet: !isSpoken && !isMarkdown,
    runs,
  };
}

const strongest = (places, strengths) => bestBy(places, (place) => strengths.get(place));

// Moves from the best passage to the part of its episode that answers the lens.
async function aimed(index, document, best, strengths, aim, isQuestion) {
  const { episodes, answers, leads } = await index.outline(document);
  const episode = episodes?.[best] ?? -1;
  if (episode < 0) return best;
  const part = [...answers.keys()].filter((place) => answers[place] & ANSWERS[aim] && episodes[place] === episode);
  const rival = strongest(part.filter((place) => strengths.has(place)), strengths);
  if (rival && strengths.get(rival) >= RIVAL_SHARE * strengths.get(best)) return rival;
  const lead = leads[episode][aim] ?? best;
  if (aim === "outcome") return part.find((place) => place > best && best > 0) ?? lead;
  if (isQuestion && best && index.isSaid(document, best)) return best;
  return rival ?? lead;
}
