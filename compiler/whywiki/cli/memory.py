"""`whywiki memory`."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, printable
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.ingest.memory_edits import MemoryPlan
    from whywiki.knowledge.memory.proposals import Proposal

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


@click.command()
@click.option(
    "--accept",
    "accepted",
    multiple=True,
    metavar="ID",
    help="Apply this proposal; or all of one move (promote, replace, archive, keep); or `all`.",
)
@click.option("--ask", is_flag=True, help="Ask about each proposal in turn.")
@json_option
@pass_project
def memory(project: Project, accepted: tuple[str, ...], ask: bool, as_json: bool) -> None:
    """Propose what to move from daily notes into MEMORY.md.

    Nothing is written until you accept it. The diffs show your files unmasked. Stamping an entry
    as reviewed, or replacing a hard rule, takes its id or --ask.

    \b
    whywiki memory
    whywiki memory --accept 3fa9c1d2 --accept archive
    whywiki memory --ask
    """
    from whywiki.ingest.memory_edits import apply, plan_upkeep

    if ask and (accepted or as_json):
        raise WhywikiError("--ask goes with neither --accept nor --json.")
    plans = list(plan_upkeep(project, datetime.now(project.settings.zone).date()))
    proposals = [proposal for plan in plans for proposal in plan.proposals]
    for skip in (skip for plan in plans for skip in plan.skips):
        note(f"{skip.path}: skipped: {skip.reason}")
    if not plans:
        note("No MEMORY.md or memory/YYYY-MM-DD.md is in the vault, or under `memory:`.")
    if not (accepted or ask):
        _preview(plans, as_json)
        return
    chosen = list(filter(_is_wanted, proposals)) if ask else _named(proposals, accepted)
    for proposal in apply(project, chosen):
        if as_json:
            print_json(_row(proposal, is_applied=True))
        else:
            print(printable(f"Applied {_title(proposal)}"))
    if not chosen:
        note("Nothing was changed.")


def _preview(plans: Sequence[MemoryPlan], as_json: bool) -> None:
    for plan in plans:
        lines = sum(daily.new_lines for daily in plan.notes)
        if as_json:
            status = {"workspace": plan.workspace or None, "due": bool(plan.due), "why": plan.due}
            print_json({"type": "status", **status, "notes": len(plan.notes), "lines": lines})
            for proposal in plan.proposals:
                print_json(_row(proposal, is_applied=False))
            continue
        verdict = f"Distilling is due: {plan.due}" if plan.due else "Distilling is not due"
        where = f"@{plan.workspace}: " if plan.workspace else ""
        waiting = f"Daily notes waiting: {len(plan.notes)} ({lines:,} lines)"
        click.secho(printable(f"{where}{verdict}. {waiting}."), bold=True)
        for proposal in plan.proposals:
            _show(proposal)
    if not as_json and any(plan.proposals for plan in plans):
        note("\nNothing was changed. Apply with --accept ID, --accept all or --ask.")


def _title(proposal: Proposal) -> str:
    return f"{proposal.id} {proposal.move} {proposal.path}:{proposal.line}"


def _show(proposal: Proposal) -> None:
    click.secho(printable(f"\n{_title(proposal)} ({proposal.why})"), bold=True)
    for line in proposal.draft.diff(proposal.edits).split("\n"):
        click.secho(printable(line), fg=_COLOURS.get(line[:1]))


def _is_wanted(proposal: Proposal) -> bool:
    _show(proposal)
    return click.confirm("Apply this?", err=True)


def _named(proposals: Sequence[Proposal], accepted: Sequence[str]) -> list[Proposal]:
    from whywiki.knowledge.memory.proposals import MOVES

    names = {name for given in accepted for name in given.lower().replace(",", " ").split()}
    if unknown := sorted(names - {"all", *MOVES, *(proposal.id for proposal in proposals)}):
        raise WhywikiError(
            f"No proposal has the id {unknown[0]!r}, so nothing was changed. "
            "Its file may have been edited since: run `whywiki memory` again."
        )
    chosen = []
    for proposal in (p for p in proposals if names & {"all", p.move, p.id}):
        if proposal.needs_id and proposal.id not in names:
            note(f"Left out {_title(proposal)}: {proposal.needs_id}. Give its id, or use --ask.")
        else:
            chosen.append(proposal)
    return chosen


def _row(proposal: Proposal, *, is_applied: bool) -> dict[str, Any]:
    keys = ("id", "move", "path", "line", "text", "why")
    return {
        "type": "proposal",
        **{key: getattr(proposal, key) for key in keys},
        "changes": proposal.draft.path,
        "diff": proposal.draft.diff(proposal.edits),
        "applied": is_applied,
    }
