// Scoring documents and passages. The twin of search/ranking.py, which explains the formula.
import { below } from "./search-index.js";
import { PASSAGE } from "./search-query.js";

const SATURATION = 1.8;
const LENGTH_PENALTY = 0.85;
const HEADING_COUNT = 3;
const QUIET_WEIGHT = 0.25;
const PASSAGE_SHARE = 0.7;
const [NEIGHBOURS, NEAR_CHARS, NEAR_WEIGHT] = [3, 60, 0.15];

export const passageOf = (position) => Math.floor(position / PASSAGE);
export const ownerOf = (index, passage) => below(index.starts, passage + 1) - 1;
export const rounded = (value) => Math.floor(value * 1e6 + 0.5);
export const highest = (numbers) => numbers.reduce((a, b) => Math.max(a, b), 0);
const rarityOf = (holders, total) => Math.log(1 + (total - holders + 0.5) / (holders + 0.5));
const sumOf = (numbers) => numbers.reduce((a, b) => a + b, 0);
const addTo = (totals, key, amount) => totals.set(key, (totals.get(key) ?? 0) + amount);

// Yields a term for each two words that are close in the query, with where they are close.
function* meetings(placed) {
  const words = placed.filter(([term, at]) => term.isShown && term.isTelling && at.length).map(([, at]) => at);
  for (const [number, own] of words.entries()) {
    for (const other of words.slice(number + 1, number + 1 + NEIGHBOURS)) {
      yield [{ weight: NEAR_WEIGHT }, own.filter((at) => below(other, at - NEAR_CHARS) < below(other, at + NEAR_CHARS))];
    }
  }
}

export function score(index, terms, found) {
  const { starts, quietStarts, firstSections, sectionLengths: lengths, recordCount: records } = index;
  const average = records ? sumOf(lengths.slice(0, firstSections[records])) / firstSections[records] : 1;
  const saidPassages = sumOf(quietStarts.slice(0, records).map((end, owner) => end - starts[owner]));
  const hasAny = quietStarts.map(() => !terms.length);
  const hasRequired = quietStarts.map(() => true);
  const coverage = new Float64Array(quietStarts.length);
  const sections = new Float64Array(lengths.length);
  const passages = new Float64Array(starts.at(-1));
  const placed = terms.map((term, number) => [term, found[number]]);
  for (const [term, positions] of [...placed, ...meetings(placed)]) {
    const counts = new Map();
    for (const at of positions) addTo(counts, passageOf(at), 1);
    const hits = Array.from(counts, ([passage, count]) => {
      const owner = ownerOf(index, passage);
      return { passage, count, owner, isSaid: passage < quietStarts[owner] };
    });
    const said = hits.filter((hit) => hit.isSaid);
    const [present, spoken] = [hits, said].map((some) => new Set(some.map((hit) => hit.owner)));
    if (term.isRequired) hasRequired.forEach((_, owner) => (hasRequired[owner] &&= present.has(owner)));

    let rarity = term.weight * rarityOf(below([...spoken], records), records);
    const frequencies = new Map();
    for (const { passage, count, owner } of said) {
      const section = below(index.sectionStarts, passage + 1) - 1;
      addTo(frequencies, section, count * (passage === starts[owner] ? HEADING_COUNT : 1));
    }
    for (const owner of present) {
      hasAny[owner] ||= term.isShown && term.isTelling;
      if (term.isTelling) coverage[owner] += rarity;
      if (spoken.has(owner)) continue;
      for (let section = firstSections[owner]; section < firstSections[owner + 1]; section++) {
        frequencies.set(section, QUIET_WEIGHT);
      }
    }
    for (const [section, frequency] of frequencies) {
      const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * lengths[section]) / average);
      sections[section] += (rarity * frequency * (SATURATION + 1)) / (frequency + damping);
    }

    rarity = term.weight * rarityOf(said.filter((hit) => hit.owner < records).length, saidPassages);
    for (const { passage, count, isSaid } of hits) {
      passages[passage] += rarity * ((isSaid ? 1 : QUIET_WEIGHT) * ((count * 1.3) / (count + 0.3)));
    }
  }
  const matches = hasAny.map((any, owner) => any && hasRequired[owner]);
  const documents = matches.map(
    (_, owner) =>
      highest(sections.subarray(firstSections[owner], firstSections[owner + 1])) +
      PASSAGE_SHARE * highest(passages.subarray(starts[owner], starts[owner + 1])),
  );
  return { matches, documents, passages, coverage };
}
