"""Every event of the vault, by record, by project, by topic and by period."""

from __future__ import annotations

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from datetime import tzinfo
from functools import cached_property
from typing import TYPE_CHECKING

from whywiki.knowledge.changelog.events import Event, Kind, decision_event, events_of
from whywiki.knowledge.changelog.undoing import Undoing, undoings_in
from whywiki.knowledge.quotations.repeats import apart_from
from whywiki.knowledge.timeline import Level, period_of
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.relevance import episodes_about
from whywiki.model import Record

if TYPE_CHECKING:
    from whywiki.knowledge.graph import Graph

ByKind = defaultdict[Kind, list[Event]]
Groups = dict[Topic | None, ByKind]  # by project, where None is for records that have none


class Changelog:
    """Every list in it is newest first."""

    def __init__(self, graph: Graph, zone: tzinfo) -> None:
        self._graph = graph
        self.of_record = {record.id: self._events_of(record, zone) for record in graph.records}
        for decision in graph.decisions:
            self.of_record[decision.record.id].append(decision_event(decision, zone))
        self.events = _newest_first(event for own in self.of_record.values() for event in own)

    def _events_of(self, record: Record, zone: tzinfo) -> list[Event]:
        graph = self._graph
        decisions = graph.decisions_of.get(record.id, [])
        quotes = apart_from(graph.gists[record.id].quotes, decisions)
        # The episodes of cited passages only mark the ends of hand-offs.
        episodes = [] if record.findings else graph.episodes_of(record)
        # A decision speaks for the discussion that led to it, and says whether it still holds.
        settled = {e.id for e in episodes if decisions and graph.decisions_during(e)}
        return [
            event
            for event in events_of(record, episodes, quotes, zone)
            if not (event.kind == "why" and event.episode and event.episode.id in settled)
        ]

    @cached_property
    def by_project(self) -> Groups:
        """All events, the project with the newest one first."""
        return self.grouped(self.events)

    @cached_property
    def _projects_of(self) -> dict[str, list[Topic]]:
        found = defaultdict(list)
        for topic in self._graph.topics:
            for record_id in topic.record_ids if topic.is_project else ():
                found[record_id].append(topic)
        return found

    def work_since(self, event: Event) -> int:
        """Count the work that other records finished in an event's project after it."""
        projects = self._projects_of.get(event.record.id)
        if not (projects and event.moment):
            return 0
        finished = self.by_project[projects[0]].get("outcome", [])
        count = bisect_left(finished, True, key=lambda work: work.when <= event.when)
        own = (work for work in self.of_record[event.record.id] if work.kind == "outcome")
        return count - sum(work.when > event.when for work in own)

    @cached_property
    def undoings(self) -> dict[Event, Undoing]:
        """Each piece of work that later work reverted or a later decision replaced, with that."""
        return undoings_in(self._graph, self.by_project.values())

    def grouped(self, events: Iterable[Event]) -> Groups:
        """Sort events into projects and kinds, keeping their order."""
        projects: defaultdict[Topic | None, list[Event]] = defaultdict(list)
        for event in events:
            for project in self._projects_of.get(event.record.id) or (None,):
                projects[project].append(event)
        return {project: by_kind(own) for project, own in projects.items()}

    def by_period(self, level: Level) -> defaultdict[str | None, list[Event]]:
        """Each event belongs to its own moment, whatever else its session spans."""
        found = defaultdict(list)
        for event in self.events:
            if event.moment:
                found[period_of(event.moment, level)].append(event)
        return found

    def about(self, topic: Topic) -> list[Event]:
        """Return the events of a topic's episodes, and the other lines that name it."""
        found = []
        for record in self._graph.members(topic):
            episodes = episodes_about(topic, record, self._graph.episodes_of(record))
            ids = {episode.id for episode in episodes}
            found += [e for e in self.of_record[record.id] if self._is_about(topic, e, ids)]
        return _newest_first(found)

    def _is_about(self, topic: Topic, event: Event, episode_ids: set[str]) -> bool:
        if event.decision:
            return topic in self._graph.topics_of_decision(event.decision)
        if event.episode:
            return event.episode.id in episode_ids or topic.is_named_in(event.text)
        if self._graph.is_wholly_about(topic, event.record):
            return True
        return topic.is_named_in(f"{event.title}\n{event.text}\n{event.subject}")


def by_kind(events: Iterable[Event]) -> ByKind:
    """Sort events into kinds, keeping their order."""
    kinds: ByKind = defaultdict(list)
    for event in events:
        kinds[event.kind].append(event)
    return kinds


def _newest_first(events: Iterable[Event]) -> list[Event]:
    return sorted(events, key=lambda event: event.when, reverse=True)
