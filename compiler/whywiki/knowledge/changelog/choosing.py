"""Choosing the few events that a page has room for."""

from collections import Counter
from collections.abc import Sequence

from whywiki.knowledge.changelog.events import Event
from whywiki.knowledge.changelog.log import ByKind
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.present import Present
from whywiki.knowledge.topics.discovery import Topic

MUCH_WORK = 10  # after this many pieces, a loose end is no longer shown as the present state
_LATELY = 2  # times as many as are shown, of which the weightiest are chosen
# What an event keeps of its weight for each better one in its record, and at the least.
_CROWDING, _LEAST_KEPT = 0.85, 0.6
_LATEST_DECISIONS = 8
_SOUND = 0.7  # the share of the best weight that a later decision needs to lead


def weightiest(events: Sequence[Event], limit: int, shown: Sequence[Event] = ()) -> list[Event]:
    """Choose from events that are newest first. Major decisions lead, then the newest.

    Nothing is chosen that repeats another's words, or those of what is `shown` already.
    """
    if len(events) <= 1 and not shown:  # as on most days
        return list(events[:limit])
    said = {_wording(event) for event in shown}
    chosen: list[Event] = []
    for event in _spread(events):
        if len(chosen) == limit:
            break
        if (wording := _wording(event)) not in said:
            said.add(wording)
            chosen.append(event)
    return sorted(chosen, key=lambda event: (_is_major(event), event.when), reverse=True)


def lately(events: Sequence[Event], limit: int, present: Present) -> list[Event]:
    """Choose the newest of these events, and the weightiest of those just before it."""
    dated = _dated_rightly(events, present)
    recent = sorted(dated, key=lambda event: event.is_errand)[: _LATELY * limit]
    newest = [event for event in recent[:1] if not event.decision]
    return newest + weightiest(recent, limit - len(newest), newest)


def present_state(events: ByKind, topic: Topic, graph: Graph) -> list[Event]:
    """Return the decision that stands, the last result by the clock, and what is open since."""
    present, changelog = graph.present, graph.changelog
    results = _dated_rightly([*events["outcome"], *events["failure"]], present)
    results = [e for e in results if not e.decision and e not in changelog.undoings]
    results = [event for event in results if not event.is_errand] or results
    results = results or _dated_rightly(events["lesson"], present)
    state = _standing_decision(_dated_rightly(events["decision"], present), topic)
    if results:
        state.append(max(results, key=lambda event: event.when))
    state = state or _dated_rightly(events["why"], present)[:1]
    last_day = max((event.moment[:10] for event in state), default="")
    left_open = [event for event in _dated_rightly(events["open"], present) if not event.decision]
    for event in left_open[:1]:
        if event.moment >= last_day and changelog.work_since(event) < MUCH_WORK:
            state.append(event)
    return state


def _standing_decision(accepted: list[Event], topic: Topic) -> list[Event]:
    """The last that nothing calls into doubt, unless one shortly before it weighs much more."""
    sure = [event for event in accepted if event.decision and not event.decision.may_be_replaced_by]
    latest = sure[:_LATEST_DECISIONS]
    # One that only shares an episode with the topic is often about something else. But an early
    # one of a session may be an attempt that the session gave up.
    last_of_each = {event.record.id: event for event in reversed(latest)}.values()
    latest = [e for e in latest if e in last_of_each and _is_on(topic, e)] or latest
    best = max((event.weight for event in latest), default=0)
    return [event for event in latest if event.weight >= _SOUND * best][:1]


def _is_on(topic: Topic, event: Event) -> bool:
    finding = event.decision.finding if event.decision else None
    if not finding:
        return False
    choice = (excerpt.text for excerpt in finding.choice)
    return topic.is_named_in("\n".join([event.title, *finding.topics, *choice]))


def _dated_rightly(events: Sequence[Event], present: Present) -> list[Event]:
    """A mistyped year would be the latest news for ever."""
    horizon = str(present.horizon or "")
    return [event for event in events if event.moment[:10] <= horizon]


def _spread(events: Sequence[Event]) -> list[Event]:
    """Order events by weight, but so that one long session does not fill a list."""
    taken: Counter[str] = Counter()
    weights = {}
    for event in sorted(events, key=lambda event: -event.weight):
        weights[event] = event.weight * max(_LEAST_KEPT, _CROWDING ** taken[event.record.id])
        taken[event.record.id] += 1
    return sorted(weights, key=lambda event: -weights[event])


def _is_major(event: Event) -> bool:
    return bool(event.decision and event.decision.weight == "major")


def _wording(event: Event) -> str:
    """A commit that was made again has the same title, and a line that was repeated its text."""
    is_delivery = event.kind == "outcome" and event.episode and event.episode.commits
    return event.title if is_delivery or not event.text else event.text
