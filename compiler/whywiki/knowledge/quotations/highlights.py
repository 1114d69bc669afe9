"""Choosing the few lines that a page has room for, and none of them twice."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import TypeVar

from msgspec.structs import replace

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.quotations.aspects import Aspect
from whywiki.knowledge.quotations.clarity import clarity
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.knowledge.topics.discovery import Topic
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.markup import plain

Cited = tuple[Record, Quote]
T = TypeVar("T")

_NOT_A_LETTER = re.compile(r"[\W_]+")
_TELLING = 3.5  # a score that a weak line or a weak cue alone does not reach
_WEAK = 1  # below this, a line is a chore or a fragment
_SAME_OPENING = 40  # letters
_TELLING_LETTERS = 12  # fewer may be only an option's name
_CROWDING = 0.8  # what a line keeps of its score for each chosen one from its project
_SOUND = 4  # a merit that an agent's choice with no reason does not reach
_LATEST_DECISIONS = 8
_SHORTLIST = 40


class Highlights:
    """One for each page: it remembers what the page has shown."""

    def __init__(self, cited: Iterable[Cited], decisions: Iterable[Decision]) -> None:
        self._cited: defaultdict[Aspect, list[Cited]] = defaultdict(list)
        for each in sorted(cited, key=lambda each: -each[1].score):
            self._cited[each[1].aspect].append(each)
        self._decisions = list(decisions)
        self._shown: list[str] = []

    def decisions(self, limit: int) -> list[Decision]:
        """A person's clear choices with a reason, from as many records as there are."""
        merits = {decision: _merit(decision) for decision in self._decisions}
        best = sorted(merits, key=merits.__getitem__, reverse=True)[:_SHORTLIST]
        best[3:] = [decision for decision in best[3:] if merits[decision] >= _SOUND]
        chosen = set(_spread([(d, d.record, merits[d]) for d in best])[:limit])
        return [self._take(decision) for decision in list(self._decisions) if decision in chosen]

    def standing_decision(self) -> Decision | None:
        """The last that stands, unless one shortly before it is much better attested."""
        standing = filter(_stands, self._decisions)
        merits = {d: _merit(d) for d in islice(standing, _LATEST_DECISIONS)}
        good = [d for d, merit in merits.items() if merit >= 0.7 * max(merits.values())]
        latest = [decision for decision in good if decision.date == good[0].date]
        return self._take(max(latest, key=merits.__getitem__)) if latest else None

    def quotes(self, aspect: Aspect, limit: int, *, filler: int = 0) -> list[Cited]:
        """One for each record, newest first. Up to `filler` weaker lines make up a lack."""
        chosen: dict[str, Cited] = {}
        best = self._cited[aspect][:_SHORTLIST]
        for record, quote in _spread([(each, each[0], each[1].score) for each in best]):
            if len(chosen) >= limit:
                break
            is_lacking = len(chosen) < filler and not 0 < quote.score < _WEAK
            is_wanted = record.id not in chosen and (quote.score >= _TELLING or is_lacking)
            if is_wanted and self._is_new(quote.text):
                chosen[record.id] = record, quote
        return sorted(chosen.values(), key=moment_of_quote, reverse=True)

    def latest(self, *aspects: Aspect, since: str = "") -> list[Cited]:
        """The best line of the last moment that has one. A tie goes to the first aspect."""
        cited = [each for aspect in aspects for each in self._cited[aspect]]
        cited = [each for each in cited if each[1].score >= _TELLING] or [
            each for each in cited if each[1].score >= _WEAK
        ]
        for each in sorted(cited, key=moment_of_quote, reverse=True):
            if moment_of_quote(each) >= since and self._is_new(each[1].text):
                return [each]
        return []

    def _take(self, decision: Decision) -> Decision:
        self._decisions.remove(decision)
        self._shown += [
            _letters(e.text) for e in decision.finding.choice + decision.finding.reasons
        ]
        return decision

    def _is_new(self, text: str) -> bool:
        """Remember the text, too."""
        letters = _letters(text)
        if any(
            letters[:_SAME_OPENING] in shown or shown in letters for shown in self._shown if shown
        ):
            return False
        self._shown.append(letters)
        return True


def still_true(quotes: list[Quote], decisions: Sequence[Decision]) -> list[Quote]:
    """Leave out the lines of a record that argue for what it turned down or has since replaced.

    `decisions` are those that the record states or repeats. Their pages show these lines.
    """
    given_up: list[Excerpt] = []
    for decision in decisions:
        for source in decision.sources:
            given_up += source.finding.rejected
            if not _stands(decision):
                given_up += source.finding.choice + source.finding.reasons
        if decision.finding.rule == "record" and not _stands(decision):
            quotes = [quote for quote in quotes if quote.aspect != "why"]
    if not given_up:
        return quotes
    words = [(excerpt.anchor, _letters(plain(excerpt.text))) for excerpt in given_up]

    def is_given_up(quote: Quote) -> bool:
        own = _letters(quote.text)
        same_turn = (other for anchor, other in words if anchor == quote.anchor)
        return any(
            own in other or (len(other) >= _TELLING_LETTERS and other in own) for other in same_turn
        )

    return [quote for quote in quotes if quote.aspect != "why" or not is_given_up(quote)]


def _stands(decision: Decision) -> bool:
    """A spoken refusal says what holds. A rejected decision record argues for what does not."""
    is_refusal = decision.status == "rejected" and decision.finding.rule != "record"
    return is_refusal or decision.status == "accepted"


def cited_about(
    topic: Topic, record: Record, quotes: Iterable[Quote], is_narrow: bool
) -> Iterator[Cited]:
    """A record's lines, each counting for as much as it bears on the topic."""
    for quote in quotes:
        if bearing := topic.bearing(record.id, quote.text, quote.context, is_narrow):
            yield record, replace(quote, score=quote.score * bearing)


def moment_of_quote(cited: Cited) -> str:
    return cited[1].moment or cited[0].date or ""


def _spread(scored: list[tuple[T, Record, float]]) -> list[T]:
    """Reorder a list, best first, so that one project or one record does not fill a page."""
    taken: defaultdict[str | None, int] = defaultdict(int)
    scores = []
    for _, record, score in scored:
        project = record.value("project")
        scores.append(score * _CROWDING ** (taken[project] + 2 * taken[record.id]))
        taken[project] += 1
        taken[record.id] += 1
    return [scored[n][0] for n in sorted(range(len(scored)), key=scores.__getitem__, reverse=True)]


def _merit(decision: Decision) -> float:
    finding = decision.finding
    return (
        8 * decision.is_confirmed
        + 2 * (finding.settled_by != "agent")
        + 1.5 * bool(finding.reasons)
        + (finding.rule not in ("stance", "statement"))
        + 2.5 * _title_clarity(decision.title)
    )


@lru_cache(50_000)
def _title_clarity(title: str) -> float:
    """A title may end in the question that it answers, or be cut short."""
    return clarity(title.rstrip("…?？")) * (0.7 if title.endswith("…") else 1)


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()
