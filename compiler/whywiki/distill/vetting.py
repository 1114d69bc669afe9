"""Checking a model's sentences against the lines that they cite."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whywiki.distill.claims import Vocabulary, shared_words
from whywiki.distill.denials import reverses
from whywiki.distill.figures import absent_figure
from whywiki.knowledge.articles.entries import DECIDED_AGAINST, NOT_CHOSEN
from whywiki.text.cues import Cue

MAX_CHARS = 500
LIST_MARK = re.compile(r"\A(?:[-*•>]|\d{1,2}[.)]) |\A・")
_MAX_CITES = 8
_MIN_SHARED = 0.15  # of a sentence's words
_THINKING = re.compile(r"\A.*</think>|<think>.*", re.S)
_CITATION = r"[\[［【]\d{1,4}(?: ?[,，、] ?\d{1,4}){0,30}[\]］】]"
_CITATIONS = re.compile(rf" ?{_CITATION}(?:[,、]? ?{_CITATION})*+")
# A citation may stand on either side of the full stop.
_END = re.compile(
    rf"(?:(?<=[。！？.!?])|(?<=[。！？.!?][\"”')」）])){_CITATIONS.pattern}[.。]?"
    rf"|{_CITATIONS.pattern}[。！？.!?]"
)
_REFUSAL = Cue("summaries.refusal")
_TURNED_DOWN = {NOT_CHOSEN, DECIDED_AGAINST}


class Evidence(NamedTuple):
    """What one numbered line bears out."""

    text: str
    roles: Sequence[str]
    context: str = ""  # such as its entry's title
    days: Sequence[str] = ()


class Vetter:
    """Checks sentences against one packet's lines. Any of them may name the `subject`."""

    def __init__(
        self, lines: Sequence[Evidence], subject: str = "", min_shared: float = _MIN_SHARED
    ) -> None:
        self._lines, self._subject, self._min_shared = lines, subject, min_shared
        self._vocabulary = Vocabulary(f"{line.text}\n{line.context}" for line in lines)

    def fault(self, text: str, cites: Sequence[int]) -> str | None:
        """Say what is wrong with a sentence, if anything is."""
        if not cites:
            return "it cites nothing"
        if min(cites) < 1 or max(cites) > len(self._lines):
            return f"it cites a line that was not supplied: they run from 1 to {len(self._lines)}"
        if len(text) > MAX_CHARS or len(cites) > _MAX_CITES:
            return f"it has over {MAX_CHARS} characters or {_MAX_CITES} citations: split it"
        cited = [self._lines[number - 1] for number in cites]
        stated = [line.text for line in cited if not _TURNED_DOWN.issuperset(line.roles)]
        if not stated and not _REFUSAL.search(text):
            return "it cites only what was not chosen, and does not say so"
        if reverses(text, stated):
            return "it says the opposite of its source"
        if absent := self._absent(text, cited):
            return f"{absent!r} is not in its source{self._advice(absent, text)}"
        quotations = [line.text for line in cited]
        if shared_words(text, quotations, self._words_of(cited), self._subject) < self._min_shared:
            return "it has too few of its source's words: keep closer to them, or cite others"
        return None

    def _absent(self, text: str, cited: Sequence[Evidence]) -> str | None:
        source, days = self._words_of(cited), [day for line in cited for day in line.days]
        return self._vocabulary.absent_name(text, source) or absent_figure(text, source, days)

    def _words_of(self, cited: Sequence[Evidence]) -> str:
        return "\n".join([self._subject, *(f"{line.text}\n{line.context}" for line in cited)])

    def _advice(self, absent: str, text: str) -> str:
        word = re.compile(rf"(?<![\w.]){re.escape(absent)}(?![\w]|\.\d)", re.A)
        for number, line in enumerate(self._lines, 1):
            if word.search(line.text):
                return f": cite a line that has it, such as {number}, or leave it out"
        if absent.istitle() and text.startswith(absent):
            return ': leave it out, or if it is no name, open with a word such as "The"'
        return ": leave it out, or write it as the source does"


def without_thinking(reply: str) -> str:
    """Remove what a reasoning model writes before its answer."""
    return _THINKING.sub("", reply)


def units_of(line: str) -> Iterator[str]:
    """Cut a line after each sentence that ends with its citations."""
    start = 0
    for end in (*(found.end() for found in _END.finditer(line)), len(line)):
        if unit := line[start:end].strip():
            yield unit
        start = end


def citations_in(sentence: str) -> tuple[str, list[int]]:
    """Return a sentence without its citations, and the numbers in them."""
    marks = "".join(_CITATIONS.findall(sentence))
    cites = sorted({int(number) for number in re.findall(r"\d+", marks)})
    return _CITATIONS.sub("", sentence).strip(), cites
