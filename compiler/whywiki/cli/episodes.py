"""`whywiki episodes`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import (
    filter_options,
    json_option,
    note,
    pass_project,
    print_json,
    print_table,
)
from whywiki.cli.rows import episode_row

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.episodes.handoffs import HandOff
    from whywiki.knowledge.episodes.model import Episode
    from whywiki.knowledge.graph import Graph
    from whywiki.queries import Filters


@click.command()
@click.argument("record", required=False)
@filter_options("project", "from", "to")
@json_option
@pass_project
def episodes(project: Project, record: str | None, filters: Filters, as_json: bool) -> None:
    """List the episodes: the stretches of each session that are about one matter.

    With a RECORD, named as for `show`, list only its episodes.

    \b
    whywiki episodes --project loom --from 2026-04
    """
    from whywiki.queries import Queries
    from whywiki.wiki import FOR_TOPICS, Wiki

    wiki = Wiki(project, FOR_TOPICS)
    graph, queries = wiki.graph, Queries(wiki)
    found = queries.episodes(record, filters)
    if as_json:
        for episode in found:
            print_json(
                episode_row(episode, graph.by_id[episode.record_id]) | _handoffs(episode, graph)
            )
    else:
        rows = [
            (e.id, graph.day_of(e), graph.by_id[e.record_id].value("project"), e.title)
            for e in found
        ]
        print_table(("ID", "DATE", "PROJECT", "TITLE"), rows)
        if count := sum(bool(episode.written_by) for episode in found):
            note(f"A model wrote {count} of these titles. --json says which.")


def _handoffs(episode: Episode, graph: Graph) -> dict[str, Any]:
    def row(handoff: HandOff, other: Episode) -> dict[str, Any]:
        return {
            "kind": handoff.kind,
            "anchor": handoff.anchor,
            "id": other.id,
            "url": other.url,
            "session_id": graph.by_id[other.record_id].session_id,
            "title": other.title,
        }

    origin = graph.handoffs.to_episode(episode)
    return {
        "handed_to": [row(h, h.target) for h in graph.handoffs.from_episode(episode)],
        "handed_from": origin and row(origin, origin.source),
    }
