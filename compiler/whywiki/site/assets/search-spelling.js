// The nearest spelling of a word that no document has. The twin of search/spelling.py.
import { bestBy } from "./search-snippet.js";

const LONG_WORD = 7;
const MAX_CANDIDATES = 4;

export async function nearestSpelling(index, word) {
  if (!/^[a-z]{4,}$/.test(word)) return null;
  const allowed = word.length >= LONG_WORD ? 2 : 1;
  const known = (await index.vocabulary(word[0])).filter((other) => Math.abs(other.length - word.length) <= allowed);
  const slips = known.map((other) => slipsBetween(word, other));
  const fewest = slips.reduce((a, b) => Math.min(a, b), allowed);
  const nearest = known.filter((_, n) => slips[n] === fewest).slice(0, MAX_CANDIDATES);
  if (nearest.length < 2) return nearest[0] ?? null;
  const uses = await Promise.all(nearest.map((text) => index.positions({ spellings: [{ text }] })));
  return bestBy(nearest, (other) => uses[nearest.indexOf(other)].length);
}

function slipsBetween(typed, known) {
  const rows = [[...Array(known.length + 1).keys()]];
  for (let i = 0; i < typed.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < known.length; j++) {
      let cost = Math.min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (typed[i] !== known[j]));
      if (i && j && typed[i] === known[j - 1] && known[j] === typed[i - 1]) cost = Math.min(cost, rows[i - 1][j - 1] + 1);
      row.push(cost);
    }
    rows.push(row);
  }
  return rows.at(-1).at(-1);
}
