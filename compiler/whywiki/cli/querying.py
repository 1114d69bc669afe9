"""`whywiki list`, `show`, `topics` and `skipped`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import (
    filter_options,
    json_option,
    note,
    pass_project,
    print_json,
    print_table,
    printable,
)
from whywiki.cli.rows import record_row, turn_rows

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.queries import Filters, Queries
    from whywiki.store.deriving import Part


def _ask(project: Project, purpose: Sequence[Part] = ()) -> Queries:
    from whywiki.queries import Queries
    from whywiki.wiki import Wiki

    return Queries(Wiki(project, purpose))


@click.command("list")
@filter_options("kind")
@json_option
@pass_project
def list_records(project: Project, filters: Filters, as_json: bool) -> None:
    """List the records, newest first.

    \b
    whywiki list --kind dialogue
    """
    from whywiki.wiki.problems import problems_of

    queries = _ask(project)
    wiki, records = queries.wiki, queries.records([kind for _, kind in filters])
    if as_json:
        for record in records:
            print_json(record_row(record))
    else:
        rows = ((r.id, r.date, r.kind, r.source, r.title) for r in records)
        print_table(("ID", "DATE", "KIND", "SOURCE", "TITLE"), rows)
    for problem in problems_of(wiki):
        note(problem)
    if wiki.skips:
        note(f"{len(wiki.records)} records; {len(wiki.skips)} files skipped (`whywiki skipped`).")


@click.command()
@click.argument("record_id", metavar="ID")
@click.option("--first", metavar="TURN", help="Start at this turn, such as q2.")
@click.option("--last", metavar="TURN", help="End with this turn.")
@json_option
@pass_project
def show(
    project: Project, record_id: str, first: str | None, last: str | None, as_json: bool
) -> None:
    """Print a record's turns.

    ID may also be its session id, its path or its URL.

    \b
    whywiki show 3bc35159f13e
    whywiki show 3bc35159f13e --first q2 --last a2
    """
    from whywiki.queries import turns_between

    record = _ask(project).record(record_id)
    turns = turns_between(record, first, last)
    if as_json:
        print_json(record_row(record) | turn_rows(record, turns))
        return
    click.secho(printable(record.title), bold=True)
    print(printable(f"{record.date or 'undated'} · {record.kind} ({record.rule}) · {record.path}"))
    for turn in turns:
        click.secho(printable(f"\n[{turn.anchor}] {turn.label or turn.role}"), bold=True)
        print(printable(turn.text))


@click.command()
@json_option
@pass_project
def topics(project: Project, as_json: bool) -> None:
    """List the topics, largest first.

    \b
    whywiki topics
    whywiki topics --json
    """
    from whywiki.wiki import FOR_TOPICS
    from whywiki.wiki.problems import topic_advice

    wiki = _ask(project, FOR_TOPICS).wiki
    graph = wiki.graph
    for advice in topic_advice(wiki):
        note(advice)
    if not as_json:
        rows = ((len(topic.record_ids), topic.name, topic.url) for topic in graph.topics)
        print_table(("RECORDS", "TOPIC", "URL"), rows)
        return
    for topic in graph.topics:
        paths = [graph.by_id[record_id].path for record_id in topic.record_ids]
        print_json(
            {
                "name": topic.name,
                "url": topic.url,
                "records": paths,
                "parent": topic.parent and topic.parent.name,
            }
        )


@click.command()
@json_option
@pass_project
def skipped(project: Project, as_json: bool) -> None:
    """List the vault's files that are not records, each with its reason.

    \b
    whywiki skipped
    """
    skips = _ask(project).wiki.skips
    if not as_json:
        print_table(("REASON", "PATH"), ((skip.reason, skip.path) for skip in skips))
        return
    for skip in skips:
        print_json({"path": skip.path, "reason": skip.reason, "broken": skip.broken})
