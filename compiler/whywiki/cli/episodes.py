"""`whywiki episodes`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from whywiki.cli.common import json_option, pass_project, print_json, print_table
from whywiki.cli.rows import episode_row

if TYPE_CHECKING:
    from whywiki.config import Project


@click.command()
@json_option
@pass_project
def episodes(project: Project, as_json: bool) -> None:
    """List the episodes: the stretches of each session that are about one matter.

    \b
    whywiki episodes
    """
    from whywiki.wiki import FOR_TOPICS, Wiki

    graph = Wiki(project, FOR_TOPICS).graph
    found = [(episode, graph.by_id[episode.record_id]) for episode in graph.episodes]
    if as_json:
        for episode, record in found:
            print_json(episode_row(episode, record))
    else:
        rows = ((e.id, record.date, record.value("project"), e.title) for e, record in found)
        print_table(("ID", "DATE", "PROJECT", "TITLE"), rows)
