"""Telling whether a decision or a quotation says the words that a correction is about."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

from whywiki.knowledge.decisions.clauses import title_of
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.naming import Passage
from whywiki.model import Record
from whywiki.text.fitting import width
from whywiki.text.markup import plain
from whywiki.text.words import likeness, terms_of

TELLING_WIDTH = 40  # shorter words, such as "Keep it as it is", recur by chance
_TELLING_TERMS = 3
_SENTENCE_WIDTH = 16  # within one record, less than this is a "yes" or a heading
_OPENING_LETTERS = 6
# The likeness at which releases have made one decision of two sentences in a session.
_RESTATED_IN_EXCHANGE, _RESTATED_ELSEWHERE = 0.4, 0.6
_NOT_A_LETTER = re.compile(r"[\W_]+")


def passages_of(decision: Decision) -> Iterator[Passage]:
    """Yield the words in which one source of a decision states it."""
    record, finding = decision.record, decision.finding
    for excerpt in finding.stated:
        yield Passage(record.id, record.written_project, excerpt.anchor, excerpt.text)


class _Said:
    """A passage, ready to be compared: case, spaces and punctuation do not count."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.is_answer = passage.text.startswith("> ")
        # A dialog's answer says nothing without its question.
        self.words = plain(passage.text.removeprefix("> "))
        self.letters = _letters(self.words)

    @property
    def is_telling(self) -> bool:
        """Whether another record would hardly say the same by chance."""
        if width(self.words) >= TELLING_WIDTH:
            return True
        return not self.is_answer and len(terms_of(self.words)) >= _TELLING_TERMS

    def overlaps(self, other: "_Said") -> bool:
        shorter, longer = sorted((self, other), key=lambda said: len(said.letters))
        if not shorter.letters or shorter.letters not in longer.letters:
            return False
        ours, theirs = self.passage, other.passage
        is_same = shorter.letters == longer.letters
        if ours.record_id == theirs.record_id:
            if is_same and ours.anchor == theirs.anchor:
                return True
            if ours.anchor != theirs.anchor and not is_same:
                return shorter.is_telling
            return width(shorter.words) >= _SENTENCE_WIDTH
        if ours.project and theirs.project and ours.project != theirs.project:
            return False
        return shorter.is_telling if is_same else width(shorter.words) >= TELLING_WIDTH


class Words:
    """Some passages, and whatever overlaps them: in any record, or in those of `scope`."""

    def __init__(self, passages: Iterable[Passage], scope: Collection[str] | None = None) -> None:
        self._scope = scope
        self._said = [_Said(passage) for passage in dict.fromkeys(passages)]
        self._records = {said.passage.record_id for said in self._said}
        self._whole_records = {s.passage.record_id for s in self._said if not s.passage.anchor}
        self._unfound: defaultdict[str, list[Passage]] = defaultdict(list)
        for passage in (said.passage for said in self._said if said.passage.exchange):
            self._unfound[passage.record_id].append(passage)
        self._all_letters = " ".join(said.letters for said in self._said)
        self._titles: defaultdict[str, list[_Said]] = defaultdict(list)
        self._by_opening: defaultdict[str, list[_Said]] = defaultdict(list)
        for said in self._said:
            self._by_opening[said.letters[:_OPENING_LETTERS]].append(said)
            if said.letters and said.is_telling and not said.is_answer:
                title = title_of(said.passage.text)
                if len(terms_of(title)) >= _TELLING_TERMS:
                    self._titles[_letters(title)].append(said)

    def cover(self, decision: Decision) -> bool:
        """Tell whether one source of a decision overlaps the words, or repeats them."""
        record = decision.record
        if not self._reach(record):
            return False
        if record.id in self._whole_records:
            return True
        if decision.finding.rule == "record":
            # It stands for its whole note, and may recall what others decided.
            return record.id in self._records
        is_as_found = decision.title == decision.finding.title
        title = decision.finding.own_title if is_as_found else decision.title
        for said in self._titles.get(_letters(title), ()):
            if len({said.passage.project, decision.record.written_project} - {None}) < 2:
                return True
        return any(map(self.include, passages_of(decision))) or self._are_restated_by(decision)

    def _are_restated_by(self, decision: Decision) -> bool:
        """A choice is asked for, announced and reported. A release may quote any of those."""
        rule = decision.finding.rule
        for passage in self._unfound.get(decision.record.id, ()):
            for excerpt in decision.finding.choice:
                alike = likeness(terms_of(passage.text), terms_of(excerpt.text))
                if excerpt.anchor in passage.exchange and rule in ("stance", "statement"):
                    if alike >= _RESTATED_IN_EXCHANGE:
                        return True
                elif rule == "statement" and alike >= _RESTATED_ELSEWHERE:
                    return True
        return False

    def are_in(self, record: Record, anchor: str, text: str) -> bool:
        """Tell whether a quotation overlaps the words."""
        if not self._reach(record):
            return False
        quoted = Passage(record.id, record.written_project, anchor, text)
        return record.id in self._whole_records or self.include(quoted)

    def include(self, passage: Passage) -> bool:
        """Tell whether a passage overlaps the words, wherever it stands."""
        other = _Said(passage)
        letters = other.letters
        if letters in self._all_letters and any(said.overlaps(other) for said in self._said):
            return True
        starts = (letters[place : place + _OPENING_LETTERS] for place in range(len(letters)))
        openings = self._by_opening.keys() & starts
        return any(said.overlaps(other) for key in openings for said in self._by_opening[key])

    def _reach(self, record: Record) -> bool:
        return bool(self._said) and (self._scope is None or record.id in self._scope)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text.casefold())
