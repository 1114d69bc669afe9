"""Work that was handed on: to a sub-agent, to the session that carries out a plan, or by a command.

Each record says what its episodes gave and took. A link needs both ends, in that order.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from datetime import datetime, timedelta
from typing import NamedTuple

from whywiki.knowledge.episodes.model import Episode, Given, HandOffKind
from whywiki.model import Record, Turn
from whywiki.vault.calls.handing import agent_digest, opening_digest, whole_digest

# Claude Code ends a plan that it carries into a new session by naming the old session's log.
_PLANNING_LOG = re.compile(
    r"\nIf you need specific details from before exiting plan mode.*?([\w-]+)\.jsonl"
)
_COMMAND_NAME = re.compile(r"\A/[\w:.-]+\s")
_WAITS_AT_MOST = {"plan": timedelta(days=30), "task": timedelta(days=3)}


class HandOff(NamedTuple):
    """An episode led to another, in another session."""

    kind: HandOffKind
    source: Episode
    anchor: str | None  # of the call or the plan, where it is known
    target: Episode


class HandOffs:
    """Every hand-off, in the order in which the work was taken up."""

    def __init__(self, handoffs: Iterable[HandOff]) -> None:
        self._from: defaultdict[str, list[HandOff]] = defaultdict(list)
        self._to: dict[tuple[str, str], HandOff] = {}
        for handoff in handoffs:
            self._from[handoff.source.record_id].append(handoff)
            self._to[handoff.target.record_id, handoff.target.id] = handoff

    def from_record(self, record_id: str) -> list[HandOff]:
        """Return the work that a record handed on."""
        return self._from.get(record_id, [])

    def from_episode(self, episode: Episode) -> list[HandOff]:
        """Return the work that an episode handed on."""
        return [h for h in self.from_record(episode.record_id) if h.source.id == episode.id]

    def after(self, record_id: str, time: str | None) -> list[HandOff]:
        """Return what the episode that was under way at this time handed on from then on."""
        found = []
        for handoff in self.from_record(record_id):
            source, target = handoff.source, handoff.target
            times = [source.started, time, source.ended], [time, target.asked or target.started]
            if all(map(_is_in_order, times)):
                found.append(handoff)
        return found

    def to_episode(self, episode: Episode) -> HandOff | None:
        """Return the hand-off that an episode took up, if it is known."""
        return self._to.get((episode.record_id, episode.id))


def given_in(turns: Iterable[Turn], record: Record) -> list[Given]:
    """Return the plans and tasks in an episode's turns that another session may have taken up."""
    given = []
    for turn in turns:
        if turn.facts and turn.facts.handed:
            given.append(Given(turn.anchor, turn.time, False, turn.facts.handed))
        elif turn.label == "Plan":
            digests = [whole_digest(turn.text), agent_digest(record.session_id or record.id)]
            given.append(Given(turn.anchor, turn.time, True, list(filter(None, digests))))
    return given


def taken_with(prompt: str) -> list[str]:
    """Return the digests under which a prompt may have been given, the most exact first.

    A dispatcher may put a command's name, a line or a paragraph of its own before the task.
    """
    named = _PLANNING_LOG.search(prompt)
    prompt = prompt[: named.start() if named else None].strip()
    rests = [_COMMAND_NAME.sub("", prompt), prompt.partition("\n")[2], prompt.partition("\n\n")[2]]
    texts = dict.fromkeys(text.strip() for text in [prompt, *rests])
    digests = [*map(whole_digest, texts), *map(opening_digest, texts)]
    return list(filter(None, [*digests, named and agent_digest(named[1])]))


class _Offer(NamedTuple):
    time: datetime
    episode: Episode
    given: Given


def find_handoffs(
    records: Iterable[Record], episodes_of: Callable[[Record], list[Episode]]
) -> HandOffs:
    """Join what each episode gave to what a later one took."""
    by_id = {record.id: record for record in records}
    episodes = [episode for record in by_id.values() for episode in episodes_of(record)]
    linker = _Linker(by_id, episodes_of, episodes)
    starts = [(start, e) for e in episodes if (start := instant(e.asked or e.started))]
    starts.sort(key=lambda pair: (pair[0], bool(by_id[pair[1].record_id].parent_id), pair[1].id))
    return HandOffs(filter(None, (linker.handoff_to(episode, start) for start, episode in starts)))


def instant(time: str | None) -> datetime | None:
    """Read a turn's time. One with no offset cannot be put in order with another session's."""
    try:
        moment = datetime.fromisoformat(time or "")
    except ValueError:
        return None
    return moment if moment.tzinfo else None


def _is_in_order(times: list[str | None]) -> bool:
    moments = list(filter(None, map(instant, times)))
    return len(moments) == len(times) and moments == sorted(moments)


class _Linker:
    def __init__(
        self,
        records: dict[str, Record],
        episodes_of: Callable[[Record], list[Episode]],
        episodes: list[Episode],
    ) -> None:
        self._records, self._episodes_of = records, episodes_of
        self._by_id = {episode.id: episode for episode in episodes}
        self._used: set[tuple[str, datetime, str]] = set()
        self._offers: defaultdict[str, list[_Offer]] = defaultdict(list)
        for episode in episodes:
            for given in episode.given:
                if time := instant(given.time):
                    for digest in given.digests:
                        self._offers[digest].append(_Offer(time, episode, given))
        for offers in self._offers.values():
            # The last one is tried first, and a fork only replays its parent's call.
            offers.sort(key=lambda o: (o.time, not records[o.episode.record_id].parent_id))

    def handoff_to(self, target: Episode, start: datetime) -> HandOff | None:
        if target.origin:
            kind, source_id = target.origin
            source = self._by_id.get(source_id)
            return HandOff(kind, source, None, target) if source else None
        record = self._records[target.record_id]
        parent = self._records.get(record.parent_id or "")
        if parent and _is_sub_agent(record) and target is self._episodes_of(record)[0]:
            return self._from_parent(parent, record, target, start)
        for digest, offer in self._offers_before(target.taken, start):
            if offer.episode.record_id == record.id:
                continue
            if offer.given.is_plan:
                return HandOff("plan", offer.episode, offer.given.anchor, target)
            if self._take(digest, offer):
                return HandOff("dispatch", offer.episode, offer.given.anchor, target)
            return None  # someone gave the same task again
        return None

    def _from_parent(
        self, parent: Record, record: Record, target: Episode, start: datetime
    ) -> HandOff | None:
        """Find the call by the agent's id or its task, or else the episode that was under way."""
        agent_id = (record.session_id or "").rpartition(":agent-")[2]
        for digest, offer in self._offers_before([agent_digest(agent_id), *target.taken], start):
            if offer.episode.record_id == parent.id and self._take(digest, offer):
                return HandOff("sub-agent", offer.episode, offer.given.anchor, target)
        source = _episode_at(self._episodes_of(parent), start)
        return HandOff("sub-agent", source, None, target) if source else None

    def _offers_before(self, digests: list[str], start: datetime) -> Iterator[tuple[str, _Offer]]:
        for digest in digests:
            offers = self._offers.get(digest, [])
            for place in reversed(range(bisect_right(offers, start, key=lambda o: o.time))):
                offer = offers[place]
                if start - offer.time > _WAITS_AT_MOST["plan" if offer.given.is_plan else "task"]:
                    break
                yield digest, offer

    def _take(self, digest: str, offer: _Offer) -> bool:
        """A call gives each of its tasks once."""
        key = digest, offer.time, offer.given.anchor
        is_free = key not in self._used
        self._used.add(key)
        return is_free


def _is_sub_agent(record: Record) -> bool:
    """A fork and the second part of a long session have a parent too."""
    return record.value("entry_point") in ("subagent", "teammate", "review")


def _episode_at(episodes: list[Episode], moment: datetime) -> Episode | None:
    """Return the one of a record's episodes that began last before this moment."""
    for episode in reversed(episodes):
        if (start := instant(episode.started)) and start <= moment:
            return episode
    return None
