"""Choosing the few lines that a page has room for, and none of them twice."""

import re
from collections import Counter
from collections.abc import Iterable

from whywiki.knowledge.cues import Aspect
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.quotes import Quote
from whywiki.model import Record

Cited = tuple[Record, Quote]

_NOT_A_LETTER = re.compile(r"[\W_]+")
_TELLING = 2.5  # a score that a weak line or a weak cue alone does not reach
_SAME_OPENING = 40  # letters


class Highlights:
    """One for each page: it remembers what the page has shown."""

    def __init__(self, cited: Iterable[Cited], decisions: Iterable[Decision]) -> None:
        self._cited = sorted(cited, key=lambda each: -each[1].score)
        self._decisions = list(decisions)
        self._shown: list[str] = []

    def decisions(self, limit: int) -> list[Decision]:
        """A person's choices with a reason come first, from as many records as there are."""
        taken: Counter[str] = Counter()
        ranks = {}
        for decision in sorted(self._decisions, key=_weakness):
            ranks[decision] = (
                _weakness(decision)[:2],
                taken[decision.record.id],
                _weakness(decision),
            )
            taken[decision.record.id] += 1
        chosen = set(sorted(ranks, key=ranks.__getitem__)[:limit])
        return [self._take(decision) for decision in list(self._decisions) if decision in chosen]

    def standing_decision(self) -> Decision | None:
        standing = [d for d in self._decisions if d.status in ("accepted", "rejected")]
        latest = [decision for decision in standing if decision.date == standing[0].date]
        return self._take(min(latest, key=_weakness)) if latest else None

    def quotes(self, aspect: Aspect, limit: int, *, filler: int = 0) -> list[Cited]:
        """One for each record, newest first. Up to `filler` lines with no cue make up a lack."""
        chosen: dict[str, Cited] = {}
        for record, quote in self._cited:
            if len(chosen) >= (limit if quote.score else filler):
                break
            if quote.aspect == aspect and record.id not in chosen and self._is_new(quote.text):
                chosen[record.id] = record, quote
        return sorted(chosen.values(), key=moment_of_quote, reverse=True)

    def latest(self, *aspects: Aspect, since: str = "") -> list[Cited]:
        """The best line of the last moment that has one. A tie goes to the first aspect."""
        cited = [each for each in self._cited if each[1].aspect in aspects and each[1].score]
        cited = [each for each in cited if each[1].score >= _TELLING] or cited
        cited.sort(key=lambda each: aspects.index(each[1].aspect))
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


def moment_of_quote(cited: Cited) -> str:
    return cited[1].moment or cited[0].date or ""


def _weakness(decision: Decision) -> tuple[bool, ...]:
    is_agents = decision.finding.settled_by == "agent"
    is_inferred = decision.finding.rule in ("stance", "statement")
    return not decision.is_confirmed, is_agents, not decision.finding.reasons, is_inferred


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", text).lower()
