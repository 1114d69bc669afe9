"""Markdown's headings, and the other marks that open a line."""

import re
from typing import NamedTuple

from whywiki.text.code import blank_fences
from whywiki.text.spaces import INLINE_SPACE

_HASHES = rf"(#{{1,6}}){INLINE_SPACE}+"
_HEADING = re.compile(rf"^{_HASHES}(.*)", re.M)
# The groups are the indent, a heading's hashes, a list's bullet or number, and the words.
LINE = re.compile(
    rf"([ \t\xa0]*)(?:{_HASHES}|([-*+•・]|\d{{1,3}}[.)])\s+(?:\[[ x]\]\s)?)?\s*(.*)", re.S
)
_NOT_IN_ANCHOR = re.compile(r"[^\w^]+")
_ANCHOR_SOURCE_CHARS, _ANCHOR_CHARS = 200, 60


class Heading(NamedTuple):
    level: int
    title: str  # with its Markdown marks
    start: int
    end: int


def headings_of(text: str) -> list[Heading]:
    """Return the `#` headings of a text, leaving out the comments in fenced code."""
    found = _HEADING.finditer(blank_fences(text))
    return [Heading(len(line[1]), line[2], *line.span()) for line in found]


def heading_anchor(title: str) -> str:
    """Make an anchor of a heading's words alone, so that it survives headings added above."""
    words = _NOT_IN_ANCHOR.sub("-", title[:_ANCHOR_SOURCE_CHARS].lower()).strip("-")
    return words[:_ANCHOR_CHARS] or "section"


def section_under(place: int, headings: list[Heading], text: str) -> str:
    """Return the text under one of its headings, with the subsections."""
    heading = headings[place]
    for later in headings[place + 1 :]:
        if later.level <= heading.level:
            return text[heading.end : later.start]
    return text[heading.end :]
