"""The words around a match. `assets/search-snippet.js` is its twin."""

import re
from collections.abc import Sequence

from whywiki.search.analysis import searchable
from whywiki.search.document import FILE_CLOSES, FILE_OPENS
from whywiki.search.passages import Stored
from whywiki.text.markup import IN_A_SNIPPET, marks

_WIDTH = 170
_LEAD = 40
# A character, with any marks that NFKC would join to it.
_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.S)
MARKUP = re.compile(f"{IN_A_SNIPPET}|^{FILE_OPENS}(.*){FILE_CLOSES}$", re.M)
_WORD_REST = re.compile(r"(?<=[A-Za-z])[A-Za-z]{1,15}[,.:;)]? ")
_OPENING_FENCE = "```\n"


def snippet(passage: Stored, matches: list[tuple[int, int]], *, is_markdown: bool) -> str:
    """Quote the words around the best matches, which are (offset in the folded text, term)."""
    text = passage.text
    origins: Sequence[int] = range(len(text))
    if len(searchable(text)) != len(text):
        origins = [found.start() for found in _CLUSTER.finditer(text) for _ in searchable(found[0])]

    def terms_shown(first: int) -> int:
        return len({term for at, term in matches if 0 <= at - first < _WIDTH - 2 * _LEAD})

    first = max((at for at, _ in matches), key=terms_shown, default=0)
    start = max(0, origins[min(first, len(origins) - 1)] - _LEAD) if origins else 0
    start = min(start, max(0, len(text) - _WIDTH))
    if divided := _WORD_REST.match(text, start):
        start = divided.end()
    characters = list(text)
    if is_markdown:
        matched = {origins[at] for at, _ in matches if at < len(origins)}
        lead = _OPENING_FENCE if passage.is_in_code else ""
        for mark_start, mark_end in marks(lead + text, MARKUP, -len(lead)):
            mark = range(max(0, mark_start), max(0, mark_end))
            if matched.isdisjoint(mark):  # a search may have matched a link's address
                characters[mark.start : mark.stop] = [""] * len(mark)
    shown = " ".join("".join(characters[start : start + _WIDTH]).split())
    return ("…" if start else "") + shown + ("…" if start + _WIDTH < len(text) else "")
