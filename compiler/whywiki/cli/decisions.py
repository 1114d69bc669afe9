"""`whywiki decisions`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, print_table
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.decisions.model import Decision


@click.command()
@click.option("--madr", "madr_id", metavar="ID", help="Print this decision as a MADR file.")
@json_option
@pass_project
def decisions(project: Project, madr_id: str | None, as_json: bool) -> None:
    """List the decisions, newest first.

    \b
    whywiki decisions --madr 3fa9c1d2e4 > 0007-use-sqlite.md
    """
    from whywiki.wiki import FOR_TOPICS, Wiki

    wiki = Wiki(project, FOR_TOPICS)
    found = wiki.graph.decisions
    if madr_id:
        from whywiki.site.labels import labels_for
        from whywiki.site.madr import madr

        named = [d for d in found if any(source.id == madr_id for source in d.sources)]
        if not named:
            raise WhywikiError(
                f"No decision has the id {madr_id!r}. `whywiki decisions` lists them."
            )
        print(madr(named[0], labels_for(project.language)), end="")
    elif as_json:
        for decision in found:
            print_json(_row(decision))
    else:
        rows = ((d.id, d.date, d.status, d.finding.settled_by, d.title) for d in found)
        print_table(("ID", "DATE", "STATUS", "BY", "TITLE"), rows)
    for problem in wiki.stale_curation():
        note(problem)


def _row(decision: Decision) -> dict[str, Any]:
    finding = decision.finding
    parts = {"choice": "choice", "reason": "reasons", "rejected": "rejected", "outcome": "outcome"}
    return {
        "id": decision.id,
        "url": decision.url,
        "path": decision.record.path,
        "session_id": decision.record.session_id,
        "date": decision.date,
        "status": decision.status,
        "title": decision.title,
        "project": decision.project,
        "settled_by": finding.settled_by,
        "rule": finding.rule,
        "confirmed": decision.is_confirmed,
        "question": finding.question and finding.question.text,
        **{key: [e.text for _, e in decision.quoted(part)] for key, part in parts.items()},
        "sources": [f"{source.record.url}#{source.anchor}" for source in decision.sources],
        "superseded_by": decision.successor and decision.successor.id,
        "related": [other.id for other in decision.related],
    }
