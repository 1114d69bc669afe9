"""The playbook: what worked, what did not, what to try, and what comes first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from itertools import pairwise
from typing import Literal, NamedTuple

from whywiki.config.learning import Strategy
from whywiki.knowledge.learning.certainty import has_failed
from whywiki.knowledge.learning.claim_words import Claim, claim_of
from whywiki.knowledge.learning.hypotheses import Hypothesis
from whywiki.knowledge.learning.news import News, news_of
from whywiki.vault.reflections.model import Reflection
from whywiki.vault.reflections.spellings import progress_of

Result = Literal[
    "held",
    "relief",
    "done",
    "refuted",
    "problem",
    "failed",
    "noted",
    "undecided",
    "unproven",
    "next",
]
_PRIORITY_DAYS = 30
_LONGEST_PAUSE = 7  # days; time away counts for no more
_PRIORITY_ENTRIES, _PRIORITIES = 200, 5
# A run takes up an action if its title has this share of the shorter one's terms, and this many.
_SHARE_TAKEN_UP, _TERMS_TAKEN_UP = 0.75, 2
_OF_WORRY: dict[str, Result] = {"held": "problem", "refuted": "relief"}


class Play(NamedTuple):
    text: str
    result: Result
    entries: list[Reflection]  # oldest first
    hypothesis: Hypothesis | None = None
    news: News | None = None  # None where nothing proves it good or bad


class Contradiction(NamedTuple):
    field: Literal["hypothesis", "lesson"]
    earlier: Reflection
    later: Reflection


class Playbook(NamedTuple):
    plays: list[Play]  # the most repeated first, then the newest
    to_try: list[Play]
    contradictions: list[Contradiction]  # newest first

    def with_news(self, news: News) -> list[Play]:
        """The plays that are proved to be good news, or bad."""
        return [play for play in self.plays if play.news == news]

    def without_news(self, *results: Result) -> list[Play]:
        """The plays with one of these results that are proved neither good nor bad."""
        return [play for play in self.plays if not play.news and play.result in results]


def compile_playbook(
    entries: Sequence[Reflection], hypotheses: list[Hypothesis], strategy: Strategy | None = None
) -> Playbook:
    """Turn `entries`, which are oldest first, into plays, things to try and contradictions."""
    place = {entry: number for number, entry in enumerate(entries)}
    found = [play for hypothesis in hypotheses for play in _plays_of(hypothesis, strategy)]
    tested = {entry for hypothesis in hypotheses for entry in hypothesis.entries}
    found += filter(None, (_run(entry, None) for entry in entries if entry not in tested))
    plays = _merged(found)
    plays.sort(key=lambda play: (-len(play.entries), -place[play.entries[-1]]))
    to_try = [
        Play(each.text, "unproven" if each.judged else "undecided", each.entries, each)
        for each in hypotheses
        if not each.observed
    ]
    to_try.sort(key=lambda play: -place[play.entries[-1]])
    clashes = sorted(_contradictions(entries, hypotheses, place), key=lambda c: -place[c.later])
    return Playbook(plays, to_try, clashes)


def result_of(hypothesis: Hypothesis) -> Result:
    """The verdict, worded as a worry's where an entry says that it is one."""
    if hypothesis.worry and hypothesis.verdict in _OF_WORRY:
        return _OF_WORRY[hypothesis.verdict]
    return hypothesis.verdict


def _plays_of(hypothesis: Hypothesis, strategy: Strategy | None) -> Iterator[Play]:
    """Yield a play for each entry of a hypothesis, except those whose verdict was overturned."""
    news = news_of(hypothesis, strategy)
    for entry in hypothesis.entries:
        if hypothesis.observed and entry.verdict in ("held", "refuted"):
            if entry.verdict == hypothesis.verdict:
                text = entry.lesson or hypothesis.evidence.lesson or hypothesis.text
                yield Play(text, result_of(hypothesis), [entry], hypothesis, news)
        elif play := _run(entry, hypothesis):
            yield play


def _run(entry: Reflection, hypothesis: Hypothesis | None) -> Play | None:
    """Make a play of a run with no observed verdict. Finishing does not show that it worked."""
    if has_failed(entry):
        return Play(entry.lesson or entry.name, "failed", [entry], hypothesis, "bad")
    if not entry.lesson:
        return None
    is_done = progress_of(entry.status) == "done" and not hypothesis
    return Play(entry.lesson, "done" if is_done else "noted", [entry], hypothesis)


def _merged(plays: Iterable[Play]) -> list[Play]:
    """Join repeats under the newest wording. Two trials stay apart even if they share a lesson."""
    groups = defaultdict(list)
    for play in plays:
        attempt = claim_of(play.entries[0].name) if play.result == "failed" else None
        result = "noted" if play.result == "done" else play.result
        groups[claim_of(play.text), result, play.hypothesis, attempt].append(play)
    return [same[-1]._replace(entries=[p.entries[0] for p in same]) for same in groups.values()]


def priorities(entries: Sequence[Reflection]) -> list[Play]:
    """The last next action, then the recent ones that no later run took up, most repeated first."""
    recent = entries[-_PRIORITY_ENTRIES:]
    days = _recent_days(recent)
    waiting: list[Play] = []
    for entry in recent:
        title = set(claim_of(entry.title).terms)
        waiting = [play for play in waiting if not _takes_up(title, play.text)]
        if entry.next_action and (not entry.day or entry.day in days):
            waiting.append(Play(entry.next_action, "next", [entry]))
    place = {entry: number for number, entry in enumerate(recent)}
    plays = sorted(_merged(waiting), key=lambda play: -place[play.entries[-1]])
    return [*plays[:1], *sorted(plays[1:], key=lambda play: -len(play.entries))][:_PRIORITIES]


def _recent_days(entries: Sequence[Reflection]) -> set[str]:
    days = sorted({entry.day for entry in entries if entry.day}, reverse=True)
    recent, age = set(days[:1]), 0
    for later, day in pairwise(days):
        age += min(_LONGEST_PAUSE, (date.fromisoformat(later) - date.fromisoformat(day)).days)
        if age <= _PRIORITY_DAYS:
            recent.add(day)
    return recent


def _takes_up(title: set[str], action: str) -> bool:
    asked = set(claim_of(action).terms)
    shared, shorter = len(title & asked), min(len(title), len(asked))
    return shared >= _SHARE_TAKEN_UP * shorter and shared >= min(_TERMS_TAKEN_UP, len(asked))


def _contradictions(
    entries: Sequence[Reflection], hypotheses: list[Hypothesis], place: dict[Reflection, int]
) -> Iterator[Contradiction]:
    """Pair the last entry for a claim with the last one against it."""
    verdicts: defaultdict[object, dict[bool, Reflection]] = defaultdict(dict)
    judged = ((entry, each) for each in hypotheses for entry in each.observed)
    for entry, hypothesis in sorted(judged, key=lambda pair: place[pair[0]]):
        terms, is_negated = claim_of(hypothesis.text)
        is_affirmed = (entry.verdict == "held") != is_negated
        verdicts[hypothesis.entries[0].project, terms][is_affirmed] = entry
    advice: defaultdict[object, dict[bool, Reflection]] = defaultdict(dict)
    for entry in entries:
        claim: Claim = claim_of(entry.lesson)
        advice[entry.project, claim.terms][claim.is_negated] = entry
    pairs: dict[tuple[Reflection, Reflection], Literal["hypothesis", "lesson"]] = {}
    for claims in (advice, verdicts):
        for sides in claims.values():
            if len(sides) == 2:
                earlier, later = sorted(sides.values(), key=place.__getitem__)
                pairs[earlier, later] = "hypothesis" if claims is verdicts else "lesson"
    for (earlier, later), field in pairs.items():
        yield Contradiction(field, earlier, later)
