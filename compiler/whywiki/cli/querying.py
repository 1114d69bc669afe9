"""The commands that ask the wiki something."""

from __future__ import annotations

import sys
from collections.abc import Mapping, Sequence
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
from whywiki.cli.rows import record_row, results_row, turn_rows

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.model import Record
    from whywiki.queries import Filters, Queries
    from whywiki.search.engine import Results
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
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "-n",
    "--limit",
    metavar="N",
    type=click.IntRange(0),
    default=10,
    show_default=True,
    help="Hits to show.",
)
@click.option(
    "--lens",
    type=click.Choice(["all", "why", "outcome"], False),
    default="all",
    help="Open discussions and reasons (why), or results and reviews (outcome).",
)
@click.option(
    "--sort",
    type=click.Choice(["relevance", "date"]),
    default="relevance",
    show_default=True,
    help="The hits' order.",
)
@filter_options("kind", "source", "author", "project", "tag", "topic", "from", "to")
@json_option
@pass_project
def search(
    project: Project,
    words: tuple[str, ...],
    limit: int,
    lens: str,
    sort: str,
    filters: Filters,
    as_json: bool,
) -> None:
    """Search every turn.

    With `-` for QUERY, read queries from stdin, one a line.

    \b
    whywiki search パスキー --lens why
    whywiki search '"hourly snapshots" -draft kind:dialogue'
    whywiki search 'why did we drop Web Push?'
    whywiki search src/app.py
    """
    from whywiki.wiki import FOR_SEARCH
    from whywiki.wiki.hit_records import records_at

    queries = _ask(project, FOR_SEARCH)
    texts = (
        (line.strip("\ufeff\r\n") for line in sys.stdin) if words == ("-",) else [" ".join(words)]
    )
    for query in texts:
        results = queries.search(query, limit=limit, lens=lens, filters=filters, sort=sort)
        hits = [*results.hits, *results.changes]
        records = records_at(queries.wiki, (hit.document for hit in hits))
        if as_json:
            print_json({"query": query} | results_row(results, records))
        else:
            _print_results(results, records)


def _print_results(results: Results, records: Mapping[int, Record]) -> None:
    from whywiki.search.advice import advice_on

    if results.changes:
        print(f"Episodes that changed it ({len(results.changes)} of {results.change_count}):")
        for hit in results.changes:
            day = records[hit.document].date or "undated"
            print(printable(f"  {day} · {hit.episode} · {hit.snippet} · {hit.url}"))
        print()
    for hit in results.hits:
        record = records[hit.document]
        facts = (record.value("project"), record.date or "undated", record.kind, hit.url)
        mark = hit.title_written_by and "title by a model"
        click.secho(printable(hit.episode or record.title), bold=True)
        print(printable(f"  {' · '.join(filter(None, (*facts, mark)))}\n  {hit.snippet}\n"))
    for page in results.pages:
        mark = page.title_written_by and "title by a model"
        about = " · ".join(filter(None, (page.title, page.kind, page.url, mark)))
        print(printable(f"Page: {about}\n  {page.snippet}\n"))
    count = f"{len(results.hits)} of {results.total} records."
    print(printable(" ".join([count, *advice_on(results)])))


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
