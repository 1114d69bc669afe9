"""`whywiki why`."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, printable
from whywiki.cli.rows import decision_row, episode_row
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.graph import Graph
    from whywiki.tracing.answers import Tracer, WhyAnswer

_SHOWN_EPISODES = 5


@click.command()
@click.argument("targets", metavar="TARGET...", nargs=-1, required=True)
@click.option(
    "-n",
    "--limit",
    metavar="N",
    type=click.IntRange(1),
    help="Episodes to show for each target.  [default: 5; all with --json]",
)
@json_option
@pass_project
def why(project: Project, targets: tuple[str, ...], limit: int | None, as_json: bool) -> None:
    """Show the episodes behind a commit, a file, a line or a pull request.

    Run it in a git checkout, and name the wiki with -f. With `-` for a TARGET, read targets from
    stdin, one a line.

    \b
    whywiki why -f ~/wiki src/cache.py:42
    whywiki why -f ~/wiki HEAD~2 '#17'
    """
    from whywiki.tracing.answers import Tracer, WhyAnswer
    from whywiki.tracing.as_text import shown
    from whywiki.wiki import FOR_TOPICS, Wiki

    wiki = Wiki(project, FOR_TOPICS)
    tracer = Tracer(wiki, Path.cwd())
    has_failed = False
    for target in _each(targets):
        answer, error, name = WhyAnswer([]), None, shown(target, tracer.mask)
        try:
            answer = tracer.answer(target)
        except (WhywikiError, OSError) as fault:
            has_failed, error = True, shown(str(fault), tracer.mask)
            note(f"{name}: {error}")
        if as_json:
            row = _row(answer, limit, tracer, wiki.graph)
            print_json({"target": name, **row, "error": error})
        elif not error:
            click.secho(printable(name), bold=True)
            lines = _lines(answer, limit or _SHOWN_EPISODES, tracer, wiki.graph)
            print(printable("\n".join(lines)), end="\n\n", flush=True)
    if has_failed:
        sys.exit(1)


def _each(targets: tuple[str, ...]) -> Iterator[str]:
    for target in targets:
        if target == "-":
            yield from filter(None, (line.lstrip("\ufeff").strip() for line in sys.stdin))
        else:
            yield target


def _row(answer: WhyAnswer, limit: int | None, tracer: Tracer, graph: Graph) -> dict[str, Any]:
    from whywiki.tracing.as_text import explanation, shown

    episodes = []
    decisions: dict[str, object] = {}
    for lead in answer.leads[:limit]:
        own = {decision.id: decision_row(decision) for decision in tracer.decisions(lead)}
        decisions |= own
        evidence = {
            "kind": lead.kind,
            "text": explanation(lead, tracer.mask),
            "commit": lead.commit and lead.commit.sha,
            "files": [shown(file, tracer.mask) for file in lead.files],
        }
        row = episode_row(lead.episode, graph.by_id[lead.episode.record_id])
        episodes.append(row | {"evidence": evidence, "decisions": list(own)})
    return {
        "commits": [
            {"sha": c.sha, "subject": shown(c.subject, tracer.mask)} for c in answer.commits
        ],
        "episodes": episodes,
        "decisions": list(decisions.values()),
        "note": answer.note,
    }


def _lines(answer: WhyAnswer, limit: int, tracer: Tracer, graph: Graph) -> Iterator[str]:
    from whywiki.tracing.as_text import NO_EVIDENCE, commit_line, facts_of, lines_of

    yield from (f"  Commit {commit_line(commit, tracer.mask)}" for commit in answer.commits)
    if answer.note:
        yield f"  {answer.note}"
    if not answer.leads:
        yield f"  {NO_EVIDENCE}"
    for lead in answer.leads[:limit]:
        yield f"\n  {lead.episode.title}"
        yield f"    {facts_of(lead, graph)} · {lead.episode.url}"
        yield from (f"    {line}" for line in lines_of(lead, tracer.decisions(lead), tracer.mask))
    if more := len(answer.leads[limit:]):
        yield f"\n  {more} more. To see them, add -n {len(answer.leads)}."
