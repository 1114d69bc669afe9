"""Cutting text into sentences, and a turn into sentences that know their place."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import compress

from whywiki.model import Turn
from whywiki.text.code import blank_fences
from whywiki.text.cues import CueSet
from whywiki.text.excerpt import Excerpt
from whywiki.text.headings import LINE
from whywiki.text.markup import plain
from whywiki.text.words import likeness, root, terms_of

SENTENCE_CUES = CueSet("decisions", "signs")
_HEADING_CUES = CueSet("headings")

_MAX_LINE_CHARS = 2000  # a longer line is data
_MAX_LABEL_CHARS = 40
_UNWRAPPED = re.compile(r"(?<![a-z,`])\n|\n(?! *[a-z`])")  # people wrap their notes mid-sentence
# A full stop inside code, brackets or quotation marks ends nothing.
_SENTENCE = re.compile(
    r"(?:[^`（(「。！？.!?]+|`[^`]{1,200}`|（[^（）]{1,200}）|\([^()]{1,200}\)|「[^「」]{1,200}」"
    r"|[`（(「]|[.!?](?!\**(?:\s|$))"
    r"|(?:(?<=\b\w)|(?<=\bvs)|(?<=\betc))\.(?=\** ))++[。！？.!?]*(?:\*\*(?= |$))?"
)
_STOP = re.compile(r"[。！？.!?](?:(?<=[。！？])|[*\s])")  # `re` skips quickly to a leading class
_TABLE_RULE = re.compile(r"\|[ :|-]+$")


def split_sentences(line: str) -> list[str]:
    """Cut one line of prose into its sentences."""
    pieces = _SENTENCE.findall(line) if _STOP.search(line) else [line]
    return [sentence for piece in pieces if (sentence := piece.strip())]


def cues_in(sentence: str) -> frozenset[str]:
    """Return the names of the cues that a sentence holds. A question mark is one too."""
    cues = SENTENCE_CUES.found_in(sentence)
    if sentence.rstrip("*)）").endswith(("?", "？")):
        return cues | {"question"}
    return cues


@lru_cache(256)
def heading_cues(heading: str) -> frozenset[str]:
    """Return the names of the cues that a heading holds."""
    return _HEADING_CUES.found_in(heading)


class Sentence:
    """A sentence of a turn, with its Markdown marks, its line and the heading above it."""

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
        """Tell whether it holds any of these cues."""
        return not (self._cues or self.cues).isdisjoint(names)

    def likeness(self, terms: frozenset[str]) -> float:
        """Return how alike its own terms and these are, from 0 to 1."""
        # Most sentences share no term, which a search tells before any splitting.
        text = self.text.lower()
        if len([term for term in _roots(terms) if term in text]) <= 1:
            return 0
        return likeness(terms, self.terms)

    def is_under(self, name: str) -> bool:
        """Tell whether the heading above it holds this cue."""
        return not self.is_heading and name in heading_cues(self.heading)

    def part(self, text: str) -> "Sentence":
        """Return a piece of it as a sentence in the same place."""
        return Sentence(text.strip(), self.anchor, self.line, self.heading)


@lru_cache(256)
def _roots(terms: frozenset[str]) -> list[str]:
    return [root(term) for term in terms]


def sentences_of(turn: Turn) -> Iterator[Sentence]:
    """Yield a turn's sentences, leaving out code and quoted text.

    A line such as `**Rejected:**` serves as a heading, and so does a table's first row.
    """
    prose = blank_fences(turn.text)
    lines = _UNWRAPPED.split(prose) if turn.role == "note" else prose.split("\n")
    section = heading = previous_marker = ""
    for number, line in enumerate(filter(None, lines)):
        parts = LINE.match(line)
        if not parts or len(line) > _MAX_LINE_CHARS:
            continue
        spaces, hashes, bullet, text = parts.groups("")
        text, indent = text.rstrip(), len(spaces)
        if not text or text[0] in "><":
            continue
        marker = hashes or bullet or ("|" if text[0] == "|" else "")
        if marker == "|" and _TABLE_RULE.match(text):
            continue
        opens_table = marker == "|" and previous_marker != "|"
        previous_marker = marker
        if hashes:
            section = heading = plain(text)
        elif not marker and not indent:
            heading = plain(text).rstrip(":：") if _is_label(text) else section
        elif opens_table:
            if "decisions_heading" in heading_cues(plain(text)):
                heading = plain(text)
            continue
        for piece in [text] if hashes or marker == "|" else split_sentences(text):
            yield Sentence(piece, turn.anchor, number, heading, marker, indent)


def _is_label(line: str) -> bool:
    if len(line) >= _MAX_LABEL_CHARS:
        return False
    return line.endswith("**") or line.rstrip("*")[-1:] in ":："


def holding(sentences: list[Sentence], *names: str) -> list[Sentence]:
    """Return those with one of these cues, if only in a quotation. Much cheaper than `has`."""
    texts = [sentence.text for sentence in sentences]
    return list(compress(sentences, SENTENCE_CUES.may_hold(texts, names)))


def all_terms(sentences: Iterable[Sentence]) -> frozenset[str]:
    """Return the terms that any of the sentences has."""
    return frozenset().union(*(sentence.terms for sentence in sentences))
