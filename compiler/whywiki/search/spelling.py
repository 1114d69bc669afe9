"""The nearest spelling of a word that no document has. `assets/search-spelling.js` is its twin."""

import re

from whywiki.search.index import Index
from whywiki.search.query import Spelling, Term

LONG_WORD = 7  # from this many letters, two slips are forgiven
MAX_CANDIDATES = 4


def nearest_spelling(index: Index, word: str) -> str | None:
    """Return the most used of the nearest words that begin with the same letter."""
    if not re.fullmatch("[a-z]{4,}", word):
        return None
    allowed = 2 if len(word) >= LONG_WORD else 1
    known = (other for other in index.vocabulary(word[0]) if abs(len(other) - len(word)) <= allowed)
    slips = {other: _slips(word, other) for other in known}
    fewest = min([allowed, *slips.values()])
    nearest = [other for other, count in slips.items() if count == fewest][:MAX_CANDIDATES]
    return max(nearest, key=lambda w: len(index.positions(Term((Spelling(w),)))), default=None)


def _slips(typed: str, known: str) -> int:
    """Count the letters that were added, dropped, changed, or swapped with their neighbour."""
    rows = [list(range(len(known) + 1))]
    for i, letter in enumerate(typed):
        row = [i + 1]
        for j, other in enumerate(known):
            cost = min(row[j] + 1, rows[i][j + 1] + 1, rows[i][j] + (letter != other))
            if i and j and letter == known[j - 1] and other == typed[i - 1]:
                cost = min(cost, rows[i - 1][j - 1] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
