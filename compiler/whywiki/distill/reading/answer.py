"""The form of a reading's answer, and the checks that it must pass."""

import re
import unicodedata
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from whywiki.distill.reading.sheet import NumberedSession, SessionSheet
from whywiki.text.words import is_in_japanese

_MAX_TITLE_CHARS = 140  # more than is asked for, since models count badly
_MIN_TITLE_CHARS = 4
_MAX_PHRASE_CHARS, _MAX_PHRASES = 240, 4
_MAX_TOPIC_CHARS, _MAX_TOPICS = 40, 8
_MAX_LINES = 6
_KNOWN = re.compile(r"K([1-9]\d{0,5})")
_LATIN_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*|\d+(?:\.\d+)*")
_OPENING = re.compile(r"(?:\A|[:.?] )\W*")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3})")


class AnsweredDecision(Struct, forbid_unknown_fields=True):
    title: str
    weight: Literal["major", "minor"]
    by: Literal["person", "agent"]
    choice: list[int]
    reason: list[int] = []
    rejected: list[int] = []
    outcome: list[int] = []
    replaces: list[int | str] = []
    topics: list[str] = []
    en: list[str] = []
    ja: list[str] = []


class AnsweredEpisode(Struct, forbid_unknown_fields=True):
    episode: int
    title: str
    result: int | None = None


class AnsweredSession(Struct, forbid_unknown_fields=True):
    session: int
    decisions: list[AnsweredDecision]
    episodes: list[AnsweredEpisode] = []
    topics: list[str] = []


class ReadingAnswer(Struct):
    sessions: list[AnsweredSession]


def known_place(name: str) -> int | None:
    """Return the place, from 0, of the known decision that a name such as K3 stands for."""
    found = _KNOWN.fullmatch(name)
    return int(found[1]) - 1 if found else None


def faults_in(answer: ReadingAnswer, sheet: SessionSheet, known_count: int) -> Iterator[str]:
    """Yield all that must be mended, each fault with its place."""
    given = sorted(entry.session for entry in answer.sessions)
    if given != [session.number for session in sheet.sessions]:
        yield f"give one entry for each of the sessions 1 to {len(sheet.sessions)}; it has {given}"
        return
    choices = {n for entry in answer.sessions for d in entry.decisions for n in d.choice}
    for entry in answer.sessions:
        checker = _Checker(sheet.sessions[entry.session - 1], sheet)
        place = f"session {entry.session}"
        yield from (f"{place}: {fault}" for fault in checker.faults_of_session(entry))
        for number, decision in enumerate(entry.decisions, 1):
            faults = [
                *checker.faults_of_decision(decision),
                *_faults_of_links(decision, choices, known_count),
            ]
            yield from (f"{place}, decision {number}: {fault}" for fault in faults)


def drop_unsound(answer: ReadingAnswer, sheet: SessionSheet) -> None:
    """Take out of an answer that has no faults the single items that a decision can do without."""
    for entry in answer.sessions:
        checker = _Checker(sheet.sessions[entry.session - 1], sheet)
        for decision in entry.decisions:
            decision.outcome = [line for line in decision.outcome if line >= min(decision.choice)]
            decision.en = checker.own_phrases(decision.en)
            decision.ja = checker.own_phrases(decision.ja)


def _faults_of_links(
    decision: AnsweredDecision, choices: set[int], known_count: int
) -> Iterator[str]:
    last = max(decision.choice, default=0)
    for target in decision.replaces:
        if isinstance(target, int):
            if target not in choices or target in decision.choice or target > last:
                yield f"replaces: {target} is no choice line of an earlier decision in this answer"
        elif known_place(target) not in range(known_count):
            yield f"replaces: the packet lists no known decision {target[:20]!r}"


class _Checker:
    """Holds what is said of one session to that session's own lines."""

    def __init__(self, session: NumberedSession, sheet: SessionSheet) -> None:
        self._session = session
        project = session.record.value("project") or ""
        self._said = _folded("\n".join([project, *(block.text for block in session.blocks)]))
        others = (s for s in sheet.sessions if s is not session)
        self._said_elsewhere = _folded("\n".join(b.text for s in others for b in s.blocks))

    def faults_of_session(self, entry: AnsweredSession) -> Iterator[str]:
        yield from self._faults_of_topics(entry.topics)
        wanted, given = list(self._session.episodes), sorted(e.episode for e in entry.episodes)
        if given != wanted:
            yield f"give one entry for each of its episodes, {wanted}; it has {given}"
            return
        for episode in entry.episodes:
            faults = list(self._faults_of_title(episode.title))
            if episode.result is not None:
                line = self._session.lines.get(episode.result)
                if not line or line.episode != episode.episode:
                    faults.append(f"result: line {episode.result} is not in this episode")
            yield from (f"episode {episode.episode}: {fault}" for fault in faults)
        stated = [frozenset(decision.choice) for decision in entry.decisions]
        for number, choice in enumerate(stated, 1):
            if (first := stated.index(choice) + 1) < number:
                yield f"decisions {first} and {number} cite the same choice; make them one"

    def faults_of_decision(self, decision: AnsweredDecision) -> Iterator[str]:
        yield from self._faults_of_title(decision.title)
        yield from self._faults_of_topics(decision.topics)
        yield from self._faults_of_phrases("en", decision.en)
        yield from self._faults_of_phrases("ja", decision.ja)
        lines = self._session.lines
        for part in ("choice", "reason", "rejected", "outcome"):
            numbers = getattr(decision, part)
            if strays := [number for number in numbers if number not in lines]:
                span = f"{min(lines)} to {max(lines)}"
                yield f"{part}: line {strays[0]} is not among this session's lines, {span}"
            if len(numbers) > _MAX_LINES:
                yield f"{part}: cite at most {_MAX_LINES} lines"
        if not decision.choice:
            yield "choice: cite the line that states it"

    def _faults_of_title(self, title: str) -> Iterator[str]:
        if not _MIN_TITLE_CHARS <= len(title.strip()) <= _MAX_TITLE_CHARS:
            yield f"title: write {_MIN_TITLE_CHARS} to {_MAX_TITLE_CHARS} characters"
        elif absent := list(self._absent_names(title)):
            yield f"title: this session does not say {absent[0]!r}; use its own names and numbers"

    @staticmethod
    def _faults_of_phrases(part: str, phrases: list[str]) -> Iterator[str]:
        if not 0 < len(phrases) <= _MAX_PHRASES or not all(map(str.strip, phrases)):
            yield f"{part}: give 1 to {_MAX_PHRASES} questions"
        if any(len(phrase) > _MAX_PHRASE_CHARS for phrase in phrases):
            yield f"{part}: keep each question within {_MAX_PHRASE_CHARS} characters"

    def own_phrases(self, phrases: list[str]) -> list[str]:
        """Drop the phrases that hold a name which only another session of the packet says."""
        return [
            phrase
            for phrase in phrases
            if not any(_holds(self._said_elsewhere, name) for name in self._absent_names(phrase))
        ]

    @staticmethod
    def _faults_of_topics(topics: list[str]) -> Iterator[str]:
        if len(topics) > _MAX_TOPICS:
            yield f"topics: name at most {_MAX_TOPICS}"
        if not all(0 < len(topic.strip()) <= _MAX_TOPIC_CHARS for topic in topics):
            yield f"topics: keep each name to 1 to {_MAX_TOPIC_CHARS} characters"

    def _absent_names(self, text: str) -> Iterator[str]:
        """Yield the numbers, and the words with a capital, that the session lacks."""
        text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", text.strip()))
        # In Japanese, no word has a capital merely for coming first.
        openings = [] if is_in_japanese(text) else [o.end() for o in _OPENING.finditer(text)]
        for found in _LATIN_WORD.finditer(text):
            word = found[0]
            opens = found.start() in openings
            is_ordinary = word.islower() or word == "I" or (word.istitle() and opens)
            if not (word.isalpha() and is_ordinary) and not _holds(self._said, word):
                yield word


def _folded(text: str) -> str:
    return _THOUSANDS.sub("", unicodedata.normalize("NFKC", text)).lower()


def _holds(folded: str, name: str) -> bool:
    if name[0].isdigit():
        return bool(re.search(rf"(?<!\d){re.escape(name)}(?!\d)", folded))
    return name.lower().removesuffix("s") in folded
