"""`whywiki search`."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import (
    filter_options,
    json_option,
    pass_project,
    print_json,
    printable,
)
from whywiki.cli.rows import results_row

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.model import Record
    from whywiki.queries import Filters
    from whywiki.search.engine import Results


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
    from whywiki.queries import Queries
    from whywiki.wiki import FOR_SEARCH, Wiki
    from whywiki.wiki.hit_records import records_at

    queries = Queries(Wiki(project, FOR_SEARCH))
    texts: Iterable[str] = [" ".join(words)]
    if words == ("-",):
        texts = (line.strip("\ufeff\r\n") for line in sys.stdin)
    for query in texts:
        results = queries.search(query, limit=limit, lens=lens, filters=filters, sort=sort)
        hits = [*results.hits, *results.changes]
        records = records_at(queries.wiki, (hit.document for hit in hits))
        if as_json:
            print_json({"query": query} | results_row(results, records))
        else:
            _print_results(results, records)


def _print_results(results: Results, records: Mapping[int, Record]) -> None:
    from whywiki.model import BY_A_MODEL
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
        mark = BY_A_MODEL if hit.title_written_by else None
        click.secho(printable(hit.episode or record.title), bold=True)
        print(printable(f"  {' · '.join(filter(None, (*facts, mark)))}\n  {hit.snippet}\n"))
    for page in results.pages:
        mark = BY_A_MODEL if page.title_written_by else None
        about = " · ".join(filter(None, (page.title, page.kind, page.url, mark)))
        print(printable(f"Page: {about}\n  {page.snippet}\n"))
    count = f"{len(results.hits)} of {results.total} records."
    print(printable(" ".join([count, *advice_on(results)])))
