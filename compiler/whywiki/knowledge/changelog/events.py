"""One line of a changelog, made from an episode, a decision or a quoted passage."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import tzinfo
from typing import Literal

from msgspec.structs import replace

from whywiki.knowledge.decisions.model import Decision, Status
from whywiki.knowledge.episodes.model import SUMMARIES, Episode
from whywiki.knowledge.quotations.aspects import Aspect
from whywiki.knowledge.quotations.quotes import Quote
from whywiki.knowledge.timeline import moment_of
from whywiki.model import Record
from whywiki.text.cues import Cue
from whywiki.text.fitting import width
from whywiki.text.markup import on_one_line
from whywiki.vault.dates import local_time
from whywiki.vault.turns import ANCHOR_LETTERS

# `failure` also holds what was given up, and `why` a discussion that led to no work.
Kind = Literal["decision"] | Aspect

_KIND_OF_STATUS: dict[Status, Kind] = {
    "accepted": "decision",
    "proposed": "open",
    "rejected": "failure",
    "superseded": "failure",
}
_FAILURE = Cue("episodes.failure", whole_words=True)
_UPKEEP = Cue("projects.upkeep", whole_words=True)
_MANY_FILES = 7  # more is a sign of renaming, not of importance
_REVERT = re.compile(r"revert\b", re.I)
_WEAK = 1  # a quote that scores less, but has a cue, is a chore or a fragment
_CONFIRMED_WEIGHT = 8
_DECISION_WEIGHTS = {"major": 16, None: 4, "minor": 0}
_CLEAR_TITLE_WIDTH = 30


@dataclass(eq=False, slots=True)
class Event:
    """Something that happened at one moment, and the words that tell of it."""

    kind: Kind
    record: Record
    title: str
    moment: str  # as in `timeline.py`; empty if it has no date
    order: tuple[str, int]  # within the moment: the time, then the place in its record
    weight: float  # how much it deserves a place on a short list
    text: str = ""  # a quotation, less its Markdown marks
    anchor: str = ""  # of that quotation
    subject: str = ""  # more words that tell what it is about
    episode: Episode | None = None
    decision: Decision | None = None

    @property
    def is_errand(self) -> bool:
        """Whether it is a step of another session's work, which delivered nothing by itself."""
        episode = self.episode
        if not (episode and self.record.parent_id):
            return False
        return not (episode.commits or episode.pull_requests)

    @property
    def when(self) -> tuple[str, tuple[str, int]]:
        """A key that sorts events by the clock."""
        return self.moment, self.order


def decision_event(decision: Decision, zone: tzinfo) -> Event:
    """Make the event of a decision. Only one that was accepted is of the kind `decision`."""
    time = decision.finding.time
    return Event(
        _KIND_OF_STATUS[decision.status],
        decision.record,
        decision.title,
        moment_of(time, zone) or decision.date or "",
        (_clock(time, zone), 0),
        decision_weight(decision),
        decision=decision,
    )


def decision_weight(decision: Decision) -> float:
    """Rank a major one first, and among equals a person's choice with a reason."""
    weight: float = _DECISION_WEIGHTS[decision.weight]
    if decision.is_confirmed:
        weight += _CONFIRMED_WEIGHT
    if decision.finding.settled_by != "agent":
        weight += 1
    if decision.finding.reasons:
        weight += 2
    if width(decision.title) >= _CLEAR_TITLE_WIDTH and not decision.title.endswith("…"):
        weight += 1
    return weight / 2 if decision.may_be_replaced_by else weight


def events_of(
    record: Record, episodes: Sequence[Episode], quotes: Sequence[Quote], zone: tzinfo
) -> Iterator[Event]:
    """Yield what a record tells, but for its decisions. `quotes` are the best first."""
    episode_at = {anchor: episode.id for episode in episodes for anchor in episode.anchors}
    quotes_in = defaultdict(list)
    for quote in quotes:
        if quote.aspect != "about" and not 0 < quote.score < _WEAK:
            quotes_in[episode_at.get(quote.anchor)].append(quote)
    for quote in quotes_in[None]:
        yield _quoted(quote, record, None, zone)
    places = {anchor: place for place, anchor in enumerate(episode_at)}
    for episode in episodes:
        for event in _episode_events(episode, quotes_in[episode.id], record, zone):
            event.order = event.order[0], places.get(event.anchor or episode.last, 0)
            yield event


def _episode_events(
    episode: Episode, quotes: list[Quote], record: Record, zone: tzinfo
) -> Iterator[Event]:
    """An episode has at most one result and one discussion, and any lessons and loose ends."""
    best: dict[str, Quote] = {}
    has_worked = episode.files or episode.commits or episode.pull_requests
    reported = on_one_line(episode.result.text) if has_worked and episode.result else ""
    for quote in quotes:
        if quote.aspect == "lesson" and quote.text in reported:
            continue
        if quote.aspect in ("lesson", "open"):
            yield _quoted(quote, record, episode, zone)
        else:
            best.setdefault(quote.aspect, quote)
    if has_worked:
        # What failed on the way was mended, unless the result says otherwise.
        yield _work(episode, best.get("outcome"), record, zone)
        return
    if "outcome" in best and _is_only_talk(episode, record):
        answer = best.pop("outcome")
        best.setdefault("why", replace(answer, aspect="why"))
    yield from (_quoted(quote, record, episode, zone) for quote in best.values())
    # A model's reading also names the line with which a mere discussion ended.
    if not best and episode.result and record.kind not in ("dialogue", "chatgpt"):
        yield _work(episode, None, record, zone)
    elif not best:
        yield _untold("why", episode, episode.ended, record, zone)


def _is_only_talk(episode: Episode, record: Record) -> bool:
    """Tell a plan or a looked-up answer from work. Only a log with tool calls would show edits."""
    if episode.result:
        return False
    has_calls = any(anchor.startswith(ANCHOR_LETTERS["tool"]) for anchor in episode.anchors)
    return episode.title_source == "plan" or (has_calls and record.kind == "interactive")


def _work(episode: Episode, report: Quote | None, record: Record, zone: tzinfo) -> Event:
    """Work counts when it was delivered, or else when it ended."""
    times = [made.time for made in episode.commits] or [r.time for r in episode.pull_requests]
    time = times[-1] if times and times[-1] else episode.ended
    event = _untold("outcome", episode, time, record, zone)
    if episode.result:
        event.text, event.anchor = on_one_line(episode.result.text), episode.result.anchor
    elif report:
        event.text, event.anchor = report.text, report.anchor
    if episode.commits:
        has_failed = bool(_REVERT.match(episode.commits[-1].commit.subject))
    else:
        has_failed = not episode.pull_requests and bool(_FAILURE.search(event.text))
    if has_failed:
        event.kind = "failure"
    event.weight = _work_weight(episode) / (2 if event.is_errand else 1)
    return event


def _work_weight(episode: Episode) -> float:
    """Delivered work comes before the rest, larger before smaller, and upkeep last."""
    weight = math.log2(1 + min(_MANY_FILES, len(episode.files)))
    weight += math.log2(1 + len(episode.anchors)) / 2
    for has in (episode.commits, episode.pull_requests, episode.title_source in SUMMARIES):
        if has:
            weight += 2
    if _UPKEEP.search(episode.title):
        weight -= 2
    return weight / 2 if episode.title_source in ("reply", "files") else weight


def _untold(kind: Kind, episode: Episode, time: str | None, record: Record, zone: tzinfo) -> Event:
    moment = moment_of(time, zone) or record.date or ""
    return Event(kind, record, episode.title, moment, (_clock(time, zone), 0), 0, episode=episode)


def _quoted(quote: Quote, record: Record, episode: Episode | None, zone: tzinfo) -> Event:
    assert quote.aspect != "about"
    return Event(
        quote.aspect,
        record,
        episode.title if episode else quote.context or record.title,
        quote.moment or record.date or "",
        (_clock(quote.time, zone), quote.place),
        quote.score,
        quote.text,
        quote.anchor,
        quote.subject,
        episode,
    )


def _clock(time: str | None, zone: tzinfo) -> str:
    """Logs write their times with different offsets, so the written ones do not sort."""
    local = local_time(time, zone) if time else None
    return str(local.time()) if local else ""
