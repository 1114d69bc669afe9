"""The words around a match. `assets/search-snippet.js` is its twin."""

import re
from collections.abc import Sequence

from whywiki.search.analysis import fold
from whywiki.text.markup import IN_A_SNIPPET, marks

_WIDTH = 170
_LEAD = 40
# A character, with any marks that NFKC would join to it.
_CLUSTER = re.compile(r".[\u0300-\u036f\u3099\u309a\uff9e\uff9f]*", re.S)
_MARKUP = re.compile(IN_A_SNIPPET, re.M)


def snippet(text: str, matches: list[tuple[int, int]], *, is_markdown: bool) -> str:
    """`matches` are (offset in the folded text, term), in order."""
    origins: Sequence[int] = range(len(text))
    if len(fold(text)) != len(text):
        origins = [found.start() for found in _CLUSTER.finditer(text) for _ in fold(found[0])]

    def terms_shown(first: int) -> int:
        return len({term for at, term in matches if 0 <= at - first < _WIDTH - 2 * _LEAD})

    first = max((at for at, _ in matches), key=terms_shown, default=0)
    start = max(0, origins[min(first, len(origins) - 1)] - _LEAD) if origins else 0
    start = min(start, max(0, len(text) - _WIDTH))
    characters = list(text)
    for mark_start, mark_end in marks(text, _MARKUP) if is_markdown else ():
        characters[mark_start:mark_end] = [""] * (mark_end - mark_start)
    shown = " ".join("".join(characters[start : start + _WIDTH]).split())
    return ("…" if start else "") + shown + ("…" if start + _WIDTH < len(text) else "")
