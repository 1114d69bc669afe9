"""Finished work that the records prove was undone later."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.knowledge.episodes.model import Episode

if TYPE_CHECKING:
    from whywiki.knowledge.graph import Graph

_REVERT = re.compile(r'Revert "(.+)"')  # as git words it


class Undoing(NamedTuple):
    how: Literal["reverted", "replaced"]
    url: str  # of the episode or the decision that did it


def undoings_in(
    graph: Graph, projects: Iterable[Mapping[Kind, Sequence[Event]]]
) -> dict[Event, Undoing]:
    """Find the work whose commits were all reverted, or that holds a replaced decision."""
    found = {}
    for events in projects:
        work = [*events.get("outcome", ()), *events.get("failure", ())]
        reverts: dict[str, str] = {}  # by the subject that each took back
        for event in sorted(work, key=lambda event: event.when, reverse=True):
            if not (episode := event.episode):
                continue
            subjects = [made.commit.subject for made in episode.commits]
            if subjects and all(subject in reverts for subject in subjects):
                found[event] = Undoing("reverted", reverts[subjects[-1]])
                continue
            if url := _replacement(episode, graph):
                found[event] = Undoing("replaced", url)
            for revert in filter(None, map(_REVERT.match, subjects)):
                reverts[revert[1]] = episode.url
    return found


def _replacement(episode: Episode, graph: Graph) -> str | None:
    if not any(decision.successor for decision in graph.decisions_of.get(episode.record_id, ())):
        return None
    own = graph.decisions_during(episode)
    for decision in own:
        # After a change of mind within the episode, its result already tells of the later choice.
        if decision.successor and decision.successor not in own:
            return decision.successor.url
    return None
