"""All that a brief could take from the records. It is cached, so a brief compiles nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from msgspec import Struct

from whywiki.brief import line_kinds
from whywiki.brief.articles import Overview, overviews_of
from whywiki.brief.sheet import Line
from whywiki.knowledge.projects import former_names, project_key
from whywiki.locales import Labels, labels_for
from whywiki.vault.reflections.model import is_reflections
from whywiki.wiki import Wiki
from whywiki.wiki.hidden_texts import hidden_texts

if TYPE_CHECKING:
    from whywiki.knowledge.graph import Graph


class Settled(Struct, array_like=True):
    """A decision that was accepted or rejected."""

    project: str | None
    weight: str | None  # major or minor
    score: float  # how much it deserves a place on a short list
    searchable: tuple[str, str]
    line: Line


class Digest(Struct):
    projects: list[str]  # by key
    renames: dict[str, str]
    decisions: list[Settled] = []  # newest first
    work: list[tuple[str | None, Line]] = []  # what each project delivered, oldest first
    overviews: list[Overview] = []
    hidden_texts: set[str] = set()  # of memory and reflections


def digest_of(wiki: Wiki) -> Digest:
    """Return a wiki's digest, from the cache if it is there."""
    return wiki.remembered("brief", Digest, lambda: _digest(wiki), wiki.articles_key)


def _digest(wiki: Wiki) -> Digest:
    projects = {project_key(record.value("project")) for record in wiki.records}
    digest = Digest(sorted(projects), dict(former_names(wiki.records)))
    if all(map(is_reflections, wiki.records)):
        return digest
    from whywiki.knowledge.changelog.events import decision_weight

    labels = labels_for(wiki.project.language)
    for decision in wiki.graph.decisions:
        if decision.status in ("accepted", "rejected"):
            words, line = line_kinds.searchable(decision), line_kinds.decided(decision, labels)
            score = decision_weight(decision)
            digest.decisions.append(Settled(decision.project, decision.weight, score, words, line))
    digest.work = _delivered(wiki.graph, labels)
    digest.overviews = list(overviews_of(wiki, labels))
    digest.hidden_texts = hidden_texts(wiki)
    return digest


def _delivered(graph: Graph, labels: Labels) -> list[tuple[str | None, Line]]:
    work = [episode for episode in graph.episodes if episode.commits]
    work.sort(key=lambda episode: (graph.day_of(episode) or "", episode.ended or ""))
    lines = (line_kinds.delivered(episode, graph.day_of(episode), labels) for episode in work)
    projects = (graph.by_id[episode.record_id].value("project") for episode in work)
    return list(zip(projects, lines, strict=True))
