"""The commands that ask the wiki something."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, print_table, printable
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.model import Record
    from whywiki.wiki import Wiki

_FILTERS = {
    "kind": "Only this record_kind.",
    "source": "Only this source.",
    "author": "Only this author.",
    "project": "Only this project.",
    "tag": "Only this tag.",
    "topic": "Only this topic.",
    "from": "From this day or month on.",
    "to": "Up to this day or month.",
}


def _open(project: Project, purpose: Sequence[str] = ()) -> Wiki:
    from whywiki.wiki import Wiki

    return Wiki(project, purpose)


def _row(record: Record) -> dict[str, Any]:
    return {
        "id": record.id,
        "path": record.path,
        "url": record.url,
        "title": record.title,
        "date": record.date,
        "source": record.source,
        "session_id": record.session_id,
        "record_kind": record.kind,
        "rule": record.rule,
        "tags": record.tags,
    }


def _check_kinds(kinds: Sequence[str], wiki: Wiki) -> None:
    from whywiki.model import KINDS

    known = dict.fromkeys([*KINDS, *(record.kind for record in wiki.records)])
    if unknown := [kind for kind in kinds if kind not in known]:
        raise WhywikiError(f"No kind is called {unknown[0]!r}. Choose from {', '.join(known)}.")


@click.command("list")
@click.option("--kind", "kinds", multiple=True, help=_FILTERS["kind"])
@json_option
@pass_project
def list_records(project: Project, kinds: tuple[str, ...], as_json: bool) -> None:
    """List the records, newest first."""
    wiki = _open(project)
    _check_kinds(kinds, wiki)
    records = [record for record in wiki.records if not kinds or record.kind in kinds]
    records.sort(key=lambda record: record.date or "", reverse=True)
    if as_json:
        for record in records:
            print_json(_row(record))
    else:
        rows = ((r.id, r.date, r.kind, r.source, r.title) for r in records)
        print_table(("ID", "DATE", "KIND", "SOURCE", "TITLE"), rows)
    for problem in wiki.problems():
        note(problem)
    if wiki.skips:
        note(f"{len(wiki.records)} records; {len(wiki.skips)} files skipped (`whywiki skipped`).")


@click.command()
@click.argument("record_id", metavar="ID")
@json_option
@pass_project
def show(project: Project, record_id: str, as_json: bool) -> None:
    """Print a record's turns. ID may also be its session id or its path."""
    wiki = _open(project)
    named = [r for r in wiki.records if record_id in (r.id, r.session_id, r.path, r.url)]
    if not named:
        raise WhywikiError(f"No record has the id {record_id!r}. `whywiki list` shows the ids.")
    record = wiki.load(named[0].id)
    if not as_json:
        click.secho(printable(record.title), bold=True)
        print(f"{record.date or 'undated'} · {record.kind} ({record.rule}) · {record.path}")
        for turn in record.turns:
            click.secho(f"\n[{turn.anchor}] {turn.label or turn.role}", bold=True)
            print(turn.text)
        return
    has_preface = record.is_transcript and record.turns[0].role == "note"
    turns = [
        {
            "role": "user" if turn.role == "note" else turn.role,
            "text": turn.text,
            "anchor": turn.anchor,
            "time": turn.time,
            "label": turn.label,
        }
        for turn in record.turns[has_preface:]
    ]
    preface = record.turns[0].text if has_preface else None
    print_json(_row(record) | {"properties": record.properties, "preface": preface, "turns": turns})


def _filter_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, explanation in reversed(_FILTERS.items()):
        command = click.option(f"--{name}", f"{name}_filter", multiple=True, help=explanation)(
            command
        )
    return command


@click.command()
@click.argument("words", metavar="QUERY", nargs=-1, required=True)
@click.option(
    "-n", "limit", type=click.IntRange(0), default=10, help="Hits to show.  [default: 10]"
)
@click.option("--lens", type=click.Choice(["all", "why", "outcome"], False), default="all")
@click.option("--sort", type=click.Choice(["relevance", "date"]), default="relevance")
@_filter_options
@json_option
@pass_project
def search(
    project: Project,
    words: tuple[str, ...],
    limit: int,
    lens: str,
    sort: str,
    as_json: bool,
    **chosen: tuple[str, ...],
) -> None:
    """Search every turn. With `-`, read queries from stdin, one a line.

    \b
    whywiki search パスキー --lens why
    whywiki search '"hourly snapshots" -draft kind:dialogue'
    whywiki search 'why did we drop Web Push?'
    """
    from whywiki.search import engine
    from whywiki.search.index import Index
    from whywiki.wiki import FOR_SEARCH

    wiki = _open(project, FOR_SEARCH)
    _check_kinds(chosen["kind_filter"], wiki)
    index = Index(wiki.index_files())
    filters = [(name, value) for name in _FILTERS for value in chosen[f"{name}_filter"]]
    queries = (
        (line.strip("\ufeff\r\n") for line in sys.stdin) if words == ("-",) else [" ".join(words)]
    )
    for query in queries:
        results = engine.search(index, query, limit=limit, lens=lens, filters=filters, sort=sort)
        hits = [
            _row(wiki.records[hit.document])
            | {"url": hit.url, "snippet": hit.snippet, "role": hit.role}
            for hit in results.hits
        ]
        pages = [{"url": p.url, "title": p.title, "snippet": p.snippet} for p in results.pages]
        if as_json:
            totals = {"query": query, "total": results.total, "counts": results.counts}
            print_json(totals | {"hits": hits, "pages": pages})
            continue
        for hit in hits:
            click.secho(printable(hit["title"]), bold=True)
            print(f"  {hit['date'] or 'undated'} · {hit['record_kind']} · {hit['url']}")
            print(f"  {hit['snippet']}\n")
        for page in pages:
            print(f"Page: {page['title']} · {page['url']}")
        advice = "" if results.total else " Try fewer or shorter words, or ask a whole question."
        print(f"{len(hits)} of {results.total} records.{advice}")


@click.command()
@json_option
@pass_project
def topics(project: Project, as_json: bool) -> None:
    """List the topics, largest first."""
    from whywiki.wiki import FOR_TOPICS

    wiki = _open(project, FOR_TOPICS)
    graph = wiki.graph
    for advice in wiki.topic_advice():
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
    """List the vault's files that are not records, each with its reason."""
    skips = _open(project).skips
    if not as_json:
        print_table(("REASON", "PATH"), ((skip.reason, skip.path) for skip in skips))
        return
    for skip in skips:
        print_json({"path": skip.path, "reason": skip.reason, "broken": skip.broken})
