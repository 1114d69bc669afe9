"""`whywiki publish-report`, `whywiki export` and `whywiki changes`."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, print_table, printable

if TYPE_CHECKING:
    from whywiki.config import Project


@click.command("publish-report")
@json_option
@pass_project
def publish_report(project: Project, as_json: bool) -> None:
    """Show what would go out, what is held back, and why.

    The report names private files, so keep it to yourself.

    \b
    whywiki publish-report
    whywiki publish-report --json
    """
    from whywiki.sharing.report import idle_conditions, report

    rows = sorted(report(project), key=lambda row: not row.published)
    for words in idle_conditions(project, rows):
        note(f"No file is held back by publish.exclude's {words}. Is it spelt as in the notes?")
    if as_json:
        for row in rows:
            print_json(row._asdict())
        return
    going = [row for row in rows if row.published]
    held = [row for row in rows if not row.published]
    if going:
        cells = ([r.type, f"{r.path}  ({r.reason})" if r.reason else r.path] for r in going)
        print_table(["GOES OUT", "PATH"], cells)
    if held:
        if going:
            print()
        held.sort(key=lambda row: row.reason or "")
        print_table(["HELD BACK BECAUSE", "PATH"], ([row.reason, row.path] for row in held))
    counts = Counter(row.type for row in going)
    note(
        f"\nGoing out: records {counts['record']}, attachments {counts['attachment']}, "
        f"pages of your own {counts['page']}. Held back: {len(held)}."
    )


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@json_option
@pass_project
def export(project: Project, folder: Path, dry_run: bool, as_json: bool) -> None:
    """Write the masked, filtered records that you share to DIR.

    Run it again to bring DIR up to date. It removes what you no longer share, and touches no file
    that it did not write.

    \b
    whywiki export ../team-wiki/content/vault/aki --dry-run
    whywiki export ../team-wiki/content/vault/aki
    """
    from whywiki.sharing.export import export as write_export

    wiki, changes = write_export(project, folder, writing=not dry_run)
    for change in changes:
        if as_json:
            print_json(change._asdict())
        elif change.status == "marked private" or (dry_run and change.status != "unchanged"):
            print(printable(f"{change.status:7}  {change.path}"))
    for skip in (skip for skip in wiki.skips if skip.broken):
        note(f"{skip.path}: not exported: {skip.reason}")
    counts = Counter(change.status for change in changes)
    files = ", ".join(f"{counts[s]} {s}" for s in ("new", "updated", "removed", "unchanged"))
    note(
        f"{'Would export' if dry_run else 'Exported'} {len(wiki.records)} records to {folder}. "
        f"Files: {files}. `whywiki publish-report` lists what is held back."
    )


@click.command()
@json_option
@pass_project
def changes(project: Project, as_json: bool) -> None:
    """Sum up how the published wiki changed since this was last run.

    It prints Markdown for a pipeline's summary, and names nothing that is withheld.

    \b
    whywiki changes
    """
    from whywiki.sharing import changes as tracking

    differences = tracking.changes(project)
    if as_json:
        for difference in differences:
            print_json(difference._asdict())
    else:
        print(printable(tracking.summary(differences)))
