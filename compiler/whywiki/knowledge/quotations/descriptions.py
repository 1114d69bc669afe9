"""The sentences that say what a project is."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from whywiki.knowledge.quotations.clarity import MAX_CHARS
from whywiki.model import SPOKEN, Record, Turn
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.fitting import width
from whywiki.text.markup import plain
from whywiki.text.sentences import sentences_of
from whywiki.text.words import likeness, telling, terms_of

_READ_CHARS = 4000  # of each turn
_READ_LINES = 40  # of a record, among those that name its project
_MIN_WIDTH, _FULL_TERMS = 30, 8
_SAME_WORDS = 0.7
_THE_PROJECT = Cue("projects.this_project")
_DEFINES = Cue("projects.defines")
_NO_DEFINITION = Cue("projects.no_definition")
_ASIDE = Cue("projects.aside")
_SHORT_NAME_WORDS = 2


def descriptions_in(record: Record, turns: Iterable[Turn]) -> Iterator[tuple[Turn, str]]:
    """Yield each statement in these turns that names the record's project and says what it is."""
    names = {record.written_project, record.repository, record.value("project")}
    spelt = sorted({own for name in names if name for own in _spellings(name)})
    if not spelt:
        return
    subject = re.compile("|".join([*spelt, _THE_PROJECT.regex.pattern]))
    left = _READ_LINES
    for turn in turns:
        if turn.role not in SPOKEN:
            continue
        for line in _lines_that_may_define(turn.text[:_READ_CHARS], subject):
            for sentence in sentences_of(Turn(turn.role, line)):
                if words := _description(plain(sentence.text), subject):
                    yield turn, words
            if not (left := left - 1):
                return


def _spellings(name: str) -> Iterator[str]:
    """Yield patterns. People call `acme-plugin-night-sky` by its last words, as Night Sky."""
    words = name.strip("[]").lower().split("-")
    for kept in (words, words[-_SHORT_NAME_WORDS:]):
        yield "[ _-]?".join(map(re.escape, kept))


def _lines_that_may_define(text: str, subject: re.Pattern[str]) -> Iterator[str]:
    if not _defines(text, subject):
        return
    lines = blank_fences(text).split("\n")
    if len(text) == _READ_CHARS:
        lines.pop()  # it was cut short
    yield from (line for line in lines if _defines(line, subject))


def _defines(text: str, subject: re.Pattern[str]) -> bool:
    text = text.lower()
    return any(_DEFINES.regex.match(text, name.end()) for name in subject.finditer(text))


def _description(sentence: str, subject: re.Pattern[str]) -> str | None:
    """Return the definition, less a lead-in and any news of the day, which would go stale."""
    if not subject.match(sentence.lower()):
        sentence = sentence.partition(": ")[2]
    text = sentence.lower()
    name = subject.match(text)
    defining = name and _DEFINES.regex.match(text, name.end())
    if not defining or _NO_DEFINITION.search(text):
        return None
    if aside := _ASIDE.regex.search(text, defining.end()):
        sentence = sentence[: aside.start()]
    return sentence if width(sentence) >= _MIN_WIDTH and len(sentence) <= MAX_CHARS else None


def most_typical(sentences: Sequence[str], limit: int) -> list[int]:
    """Return the places of the descriptions that agree most with the others, without repeats."""
    terms = [telling(terms_of(sentence)) for sentence in sentences]
    uses = Counter(term for own in terms for term in own)

    def agreement(place: int) -> float:
        return sum(uses[term] for term in terms[place]) / max(_FULL_TERMS, len(terms[place]))

    chosen: list[int] = []
    for place in sorted(range(len(sentences)), key=agreement, reverse=True):
        is_new = all(likeness(terms[place], terms[other]) < _SAME_WORDS for other in chosen)
        if is_new and len(chosen) < limit:
            chosen.append(place)
    return chosen
