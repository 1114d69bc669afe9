"""How a correction names a decision, and the passages that such a name may stand for.

Names are hashes, and people keep them in `decisions.yml`. So what is hashed here is a stored
format: it must not follow changes to the rules, nor to how they cut sentences.
"""

import hashlib
import re
from collections.abc import Iterator
from typing import NamedTuple

from whywiki.model import Record, Turn

PRIVATE_SPAN = "private"  # in place of an anchor
_SEPARATOR = "-"
_ID_DIGITS, _MARK_DIGITS = 10, 8
_MAX_LINE_CHARS = 2000
_MAX_STOPS = 8  # inside one sentence, as in brackets or after "e.g."
_LINE_END_IN_NOTE = re.compile(r"(?<![a-z,`])\n|\n(?! *[a-z`])")
_MARKER = re.compile(r" *(?:#{1,6} +|(?:[-*+•・]|\d{1,3}[.)]) +(?:\[[ x]\] )?)?")
_ODDLY_SPACED_MARKER = re.compile(r"\s*(?:#{1,6}\s+|(?:[-*+•・]|\d{1,3}[.)])\s+(?:\[[ x]\]\s)?)?")
_STOP = re.compile(r"[。！？][。！？.!?]*|[.!?](?=\*{0,3}(?:\s|$))")
_ANSWER = re.compile(r"^> .*(?:\n.+){0,40}\n\n.*", re.M)


class Name(NamedTuple):
    """What an entry knows about its decision. Any part may be empty."""

    id: str  # a hash of the record's id and the words
    mark: str = ""  # a hash of the project and the words
    record_id: str = ""  # the only record to look in

    def __str__(self) -> str:
        return _SEPARATOR.join(filter(None, (self.id, self.mark)))


class Passage(NamedTuple):
    """The words that a name stands for, and where they were said."""

    record_id: str
    project: str | None
    anchor: str  # empty for a whole decision record
    text: str
    exchange: frozenset[str] = frozenset()  # the anchors around words that no finding names


def name_of(written: str) -> Name:
    """Read an id as people write it in `decisions.yml`."""
    found, _, mark = written.partition(_SEPARATOR)
    return Name(found, mark)


def decision_id(record_id: str, words: str) -> str:
    """Hash the words with their record. Later turns and the turn's number do not count."""
    return _digest(record_id, words)[:_ID_DIGITS]


def ids_of(record: Record, *wordings: str) -> list[str]:
    """Return a decision's id, which an export shares with its author's vault, then its others."""
    homes = filter(None, (record.authors_id, record.id))
    return list(dict.fromkeys(decision_id(home, words) for home in homes for words in wordings))


def mark_of(project: str | None, words: str) -> str:
    """Hash the words with their project, which a note keeps when it is renamed."""
    return _digest(project or "", words)[:_MARK_DIGITS]


def _digest(home: str, words: str) -> str:
    return hashlib.sha256(f"{home} {' '.join(words.split())}".encode()).hexdigest()


def answers_in(turn: Turn) -> list[str]:
    """Return each answer to a dialog, under its question."""
    return _ANSWER.findall(turn.text) if turn.label == "Answer" else []


def nameable_words(turn: Turn) -> Iterator[str]:
    """Yield every stretch of a turn that any release may have made an id from."""
    yield from answers_in(turn)
    lines = turn.text.split("\n")
    if turn.role == "note":  # people wrap their notes in the middle of a sentence
        lines += [line for line in _LINE_END_IN_NOTE.split(turn.text) if "\n" in line]
    for line in lines:
        if line.strip() and len(line) <= _MAX_LINE_CHARS:
            texts = [marker.sub("", line, count=1) for marker in (_MARKER, _ODDLY_SPACED_MARKER)]
            for text in dict.fromkeys(texts):
                yield from _runs_of_sentences(text.strip())


def _runs_of_sentences(line: str) -> Iterator[str]:
    cuts = {0, len(line)}
    for stop in _STOP.finditer(line):
        cuts.add(stop.end())
        if line.startswith("**", stop.end()):
            cuts.add(stop.end() + 2)
    places = sorted(cuts)
    for number, start in enumerate(places):
        for end in places[number + 1 : number + 1 + _MAX_STOPS]:
            yield line[start:end].strip()
    if len(places) > _MAX_STOPS + 1:
        yield line  # a heading or a table's row is never cut
