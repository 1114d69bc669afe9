"""`whywiki decisions`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from whywiki.cli.common import (
    filter_options,
    json_option,
    note,
    pass_project,
    print_json,
    print_table,
)
from whywiki.cli.rows import decision_row

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.decisions.model import Decision
    from whywiki.queries import Filters


@click.command()
@click.argument("words", metavar="[QUERY]", nargs=-1)
@click.option("--madr", "madr_id", metavar="ID", help="Print this decision as a MADR file.")
@click.option(
    "--review",
    is_flag=True,
    help="Go through doubtful decisions and possible replacements, one key each. "
    "With --json, only list them.",
)
@filter_options("status", "weight", "project", "topic", "from", "to")
@json_option
@pass_project
def decisions(
    project: Project,
    words: tuple[str, ...],
    madr_id: str | None,
    review: bool,
    filters: Filters,
    as_json: bool,
) -> None:
    """List the decisions, newest first. Major ones lead each day.

    With a QUERY, list those that match it, best first.

    \b
    whywiki decisions 'why SQLite?'
    whywiki decisions --status superseded --from 2026-10
    whywiki decisions --review --project shop
    whywiki decisions --madr 0d4ba8f0d6 > 0007-use-sqlite.md
    """
    from whywiki.queries import Queries
    from whywiki.wiki import FOR_SEARCH, FOR_TOPICS, Wiki
    from whywiki.wiki.problems import stale_curation

    if review and (words or madr_id):
        raise click.UsageError("--review takes filters, but no QUERY and no --madr.")
    queries = Queries(Wiki(project, FOR_SEARCH if words else FOR_TOPICS))
    found = queries.decisions(" ".join(words), filters)
    if review and as_json:
        for decision, later in queries.doubts(filters):
            print_json({"decision": decision_row(decision), "later": later and decision_row(later)})
    elif review:
        from whywiki.cli.review import review as ask_about

        ask_about(queries.doubts(filters), project)
    elif madr_id:
        from whywiki.locales import labels_for
        from whywiki.site.render.madr import madr

        print(madr(queries.decision(madr_id), labels_for(project.language)), end="")
    elif as_json:
        for decision in found:
            print_json(decision_row(decision))
    else:
        rows = ((d.id, d.date, _status(d), d.weight, d.finding.settled_by, d.title) for d in found)
        print_table(("ID", "DATE", "STATUS", "WEIGHT", "BY", "TITLE"), rows)
    for problem in stale_curation(queries.wiki):
        note(problem)


def _status(decision: Decision) -> str:
    return f"{decision.status} (replaced?)" if decision.may_be_replaced_by else decision.status
