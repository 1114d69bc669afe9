// The words around a match, as [text, is it a match] runs. The twin of search/snippet.py.
import { fold } from "./search-query.js";

const WIDTH = 170;
const LEAD = 40;
const WORD_REST = /^[A-Za-z]([A-Za-z]{1,15}[,.:;)]? )/;
const OPENING_FENCE = "```\n";
const CLUSTER = /.[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*/gsu;

export const bestBy = (items, value) => items.reduce((a, b) => (value(b) > value(a) ? b : a), items[0]);

// The twin of `marks` in text/markup.py, whose pattern the manifest holds.
function* marksIn(text, markup, offset = 0) {
  for (const found of text.matchAll(new RegExp(markup.pattern, "dgm"))) {
    const group = found.findLastIndex((words) => words !== undefined);
    const [start, end] = found.indices[group];
    yield [offset + found.index, offset + start];
    if (group > markup.codeGroups) yield* marksIn(found[group], markup, offset + start);
    yield [offset + end, offset + found.indices[0][1]];
  }
}

// Each character as a reader sees it: a mark is an empty string. `matched` are places of characters.
function shownCharacters(text, markup, isInCode, matched) {
  const characters = [...text.matchAll(/./gsu)];
  const matchedOffsets = [...matched].map((place) => characters[place]?.index);
  const lead = isInCode ? OPENING_FENCE : "";
  const isMark = Array(text.length).fill(false);
  for (const [start, end] of markup ? marksIn(lead + text, markup, -lead.length) : []) {
    // A search may have matched a link's address.
    if (end > 0 && !matchedOffsets.some((at) => at >= start && at < end)) isMark.fill(true, Math.max(0, start), end);
  }
  return characters.map((found) => (isMark[found.index] ? "" : found[0]));
}

// `matches` are [offset in the folded text, length, term], in order. Tool text has no `markup`.
export function snippet({ text, isInCode }, matches, markup) {
  const origins = [];
  let origin = 0;
  for (const cluster of text.match(CLUSTER) ?? []) {
    for (const _ of fold(cluster)) origins.push(origin);
    origin += [...cluster].length;
  }
  const characters = shownCharacters(text, markup, isInCode, new Set(matches.map(([at]) => origins[at])));
  const termsShown = ([first]) =>
    new Set(matches.filter(([at]) => at >= first && at - first < WIDTH - 2 * LEAD).map((m) => m[2])).size;
  const [first] = bestBy(matches, termsShown) ?? [0];
  const wanted = (origins[Math.min(first, origins.length - 1)] ?? 0) - LEAD;
  let start = Math.max(0, Math.min(wanted, characters.length - WIDTH));
  if (start) start += [...text].slice(start - 1).join("").match(WORD_REST)?.[1].length ?? 0;

  const marked = characters.map(() => false);
  const isLetter = (place) => /[a-z]/i.test(characters[place] ?? "");
  for (const [at, length] of matches) {
    // `length` is that of the term's shortest spelling, so the mark runs on to the word's end.
    let end = origins[at + length] ?? characters.length;
    while (isLetter(end - 1) && isLetter(end)) end++;
    marked.fill(true, origins[at], end);
  }
  const runs = [[start ? "…" : "", false]];
  const shown = [...characters.keys()].slice(start, start + WIDTH).filter((place) => characters[place].trim());
  for (let place = shown[0]; place <= shown.at(-1); place++) {
    if (marked[place] !== runs.at(-1)[1]) runs.push(["", marked[place]]);
    runs.at(-1)[0] += characters[place];
  }
  if (start + WIDTH < characters.length) runs.push(["…", false]);
  return runs.map(([run, isMatch]) => [run.replace(/\s+/g, " "), isMatch]);
}
