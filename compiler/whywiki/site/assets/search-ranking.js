// Scoring documents and passages. The twin of search/ranking.py, which explains the formula.
import { below } from "./search-index.js";
import { PASSAGE } from "./search-query.js";

const SATURATION = 1.8;
const LENGTH_PENALTY = 0.85;
const HEADING_COUNT = 3;
const QUIET_WEIGHT = 0.25;
const PASSAGE_SHARE = 0.7;

export const passageOf = (position) => Math.floor(position / PASSAGE);
export const ownerOf = (index, passage) => below(index.starts, passage + 1) - 1;
const rarityOf = (holders, total) => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));

export function score(index, terms, found) {
  const { starts, lengths, recordCount: records } = index;
  const average = records ? lengths.slice(0, records).reduce((a, b) => a + b) / records : 1;
  const hasAny = lengths.map(() => !terms.length);
  const hasRequired = lengths.map(() => true);
  const documents = new Float64Array(lengths.length);
  const passages = new Float64Array(starts.at(-1));
  terms.forEach((term, number) => {
    const counts = new Map();
    for (const at of found[number]) counts.set(passageOf(at), (counts.get(passageOf(at)) ?? 0) + 1);
    const said = new Map();
    let rarity = term.weight * rarityOf(below([...counts.keys()], starts[records]), starts[records]);
    for (const [hit, count] of counts) {
      const owner = ownerOf(index, hit);
      const isQuiet = hit >= starts[owner + 1] - index.manifest.quiet[owner];
      said.set(owner, (said.get(owner) ?? 0) + count * (hit === starts[owner] ? HEADING_COUNT : !isQuiet));
      passages[hit] += rarity * ((isQuiet ? QUIET_WEIGHT : 1) * ((count * 1.3) / (count + 0.3)));
    }
    if (term.isRequired) lengths.forEach((_, owner) => (hasRequired[owner] &&= said.has(owner)));

    rarity = term.weight * rarityOf(below([...said.keys()], records), records);
    for (const [owner, count] of said) {
      hasAny[owner] ||= term.isShown;
      const frequency = count || QUIET_WEIGHT;
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * lengths[owner]) / average);
      documents[owner] += (rarity * frequency * (SATURATION + 1)) / (frequency + damping);
    }
  });
  const matches = hasAny.map((any, owner) => any && hasRequired[owner]);
  matches.forEach((isMatch, owner) => {
    const own = isMatch ? passages.subarray(starts[owner], starts[owner + 1]) : [];
    documents[owner] += PASSAGE_SHARE * own.reduce((a, b) => Math.max(a, b), 0);
  });
  return { matches, documents, passages };
}
