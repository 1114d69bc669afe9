"""A turn as sentences that know their place. Code and quoted text are left out."""

import re
from collections.abc import Iterable, Iterator
from itertools import compress

from whywiki.knowledge.decisions.cues import cues_in, heading_cues, may_hold
from whywiki.knowledge.decisions.model import Excerpt
from whywiki.knowledge.decisions.terms import likeness, terms_of
from whywiki.model import Turn
from whywiki.text.code import blank_fences
from whywiki.text.markup import plain

_MAX_LINE_CHARS = 2000  # a longer line is data
_LINE = re.compile(
    r"([ \xa0]*)(?:(#{1,6})\s+|([-*+•・]|\d{1,3}[.)])\s+(?:\[[ x]\]\s)?)?\s*(.*)", re.S
)
_UNWRAPPED = re.compile(r"(?<![a-z,`])\n|\n(?! *[a-z`])")  # people wrap their notes mid-sentence
# A full stop inside code, brackets or quotation marks ends nothing.
_SENTENCE = re.compile(
    r"(?:[^`（(「。！？.!?]+|`[^`]{1,200}`|（[^（）]{1,200}）|\([^()]{1,200}\)|「[^「」]{1,200}」"
    r"|[`（(「]|[.!?](?!\**(?:\s|$))"
    r"|(?:(?<=\b\w)|(?<=\bvs)|(?<=\betc))\.(?=\** ))++[。！？.!?]*(?:\*\*(?= |$))?"
)
_STOP = re.compile(r"[。！？]|[.!?][*\s]")
_TABLE_RULE = re.compile(r"\|[ :|-]+$")


class Sentence:
    __slots__ = ("_cues", "anchor", "heading", "indent", "line", "marker", "text")

    def __init__(
        self,
        text: str,
        anchor: str,
        line: int = 0,
        heading: str = "",
        marker: str = "",
        indent: int = 0,
    ) -> None:
        self.text, self.anchor, self.line, self.heading = text, anchor, line, heading
        self.marker = marker  # what opens its line: `#`, `-`, `1.` or `|`
        self.indent = indent
        self._cues: frozenset[str] | None = None

    @property
    def cues(self) -> frozenset[str]:
        if self._cues is None:
            self._cues = cues_in(self.text)
        return self._cues

    @property
    def terms(self) -> frozenset[str]:
        return terms_of(self.text)

    @property
    def excerpt(self) -> Excerpt:
        return Excerpt(self.text, self.anchor)

    @property
    def is_heading(self) -> bool:
        return self.marker.startswith("#")

    def has(self, *names: str) -> bool:
        return not (self._cues or self.cues).isdisjoint(names)

    def likeness(self, terms: frozenset[str]) -> float:
        """Most sentences share no term, which a search of the text tells before any splitting."""
        text = self.text.lower()
        return likeness(terms, self.terms) if len([t for t in terms if t in text]) > 1 else 0

    def is_under(self, name: str) -> bool:
        return not self.is_heading and name in heading_cues(self.heading)

    def part(self, text: str) -> "Sentence":
        return Sentence(text.strip(), self.anchor, self.line, self.heading)


def sentences_of(turn: Turn) -> Iterator[Sentence]:
    """A line such as `**Rejected:**` serves as a heading, and so does a table's first row."""
    prose = blank_fences(turn.text)
    lines = filter(None, _UNWRAPPED.split(prose) if turn.role == "note" else prose.split("\n"))
    section = heading = previous = ""
    for number, line in enumerate(lines):
        parts = _LINE.match(line)
        if not parts or len(line) > _MAX_LINE_CHARS or not (text := parts[4].rstrip()):
            continue
        marker, indent = parts[2] or parts[3] or "|" * (text[0] == "|"), len(parts[1])
        if text[0] in "><" or (marker == "|" and _TABLE_RULE.match(text)):
            continue
        if parts[2]:
            section = heading = plain(text)
        elif not marker and not indent:
            is_label = len(text) < 40 and (text.rstrip("*")[-1:] in ":：" or text[-2:] == "**")
            heading = plain(text).rstrip(":：") if is_label else section
        elif marker == "|" and previous != "|":
            previous = marker
            heading = plain(text) if "decisions_heading" in heading_cues(plain(text)) else heading
            continue
        previous = marker
        is_whole = parts[2] or marker == "|" or not _STOP.search(text)
        for piece in [text] if is_whole else _SENTENCE.findall(text):
            if piece := piece.strip():
                yield Sentence(piece, turn.anchor, number, heading, marker, indent)


def holding(sentences: list[Sentence], *names: str) -> list[Sentence]:
    """Those with one of these wordings, if only in a quotation. Much cheaper than `has` on all."""
    return list(compress(sentences, may_hold([sentence.text for sentence in sentences], names)))


def width(text: str) -> int:
    """A Japanese character says about as much as two letters."""
    return (len(text) + len(text.encode())) // 2


def all_terms(sentences: Iterable[Sentence]) -> frozenset[str]:
    return frozenset().union(*(sentence.terms for sentence in sentences))
