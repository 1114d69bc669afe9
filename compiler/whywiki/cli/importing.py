"""`whywiki import`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, print_table

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.ingest.importing import Report

_SUMMARY = {
    "new": "new",
    "updated": "updated",
    "unchanged": "unchanged",
    "held": "already in other notes",
    "deleted": "deleted from the vault (--restore brings them back)",
    "excluded": "in excluded projects",
    "empty": "with no turns of their own",
}


@click.command("import")
@click.argument("paths", nargs=-1, type=click.Path(path_type=Path))
@click.option("--dry-run", is_flag=True, help="Say what would be recorded, and write nothing.")
@click.option(
    "--restore", is_flag=True, help="Bring back deleted notes, and turns that notes lost."
)
@click.option("-q", "--quiet", is_flag=True, help="Print only failures, as for a scheduled run.")
@json_option
@pass_project
def import_(
    project: "Project",
    paths: tuple[Path, ...],
    dry_run: bool,
    restore: bool,
    quiet: bool,
    as_json: bool,
) -> None:
    """Record sessions from logs, folders or export zips.

    With no path, read the usual folders of every agent that whywiki knows.

    \b
    whywiki import --dry-run
    whywiki import ~/Downloads/chatgpt-export.zip
    RECORD_KIND=agent_work whywiki import batch/
    """
    from whywiki.ingest.importing import import_logs
    from whywiki.ingest.kinds import environment_kind
    from whywiki.sources.find import find_logs, usual_logs

    files = list(paths)
    if not paths:
        for source, logs in usual_logs().items():
            files += logs
            if not quiet:
                note(f"{source}: {_count(len(logs), 'log')} found")
    report = import_logs(
        project,
        (log for file in files for log in find_logs(file)),
        kind=environment_kind() if paths else "",
        writing=not dry_run,
        restore=restore,
        completing=not paths,
    )
    if as_json:
        for outcome in report.outcomes:
            print_json(outcome._asdict())
    elif dry_run and (rows := [o for o in report.outcomes if o.status in ("new", "updated")]):
        print_table(("WOULD BE", "SOURCE", "NOTE"), [(o.status, o.source, o.path) for o in rows])
    for skip in report.skips:
        if skip.broken or not quiet:
            note(f"{skip.path}: {skip.reason}")
    for line in report.gap_messages():
        note(line)
    if not quiet:
        _summarise(report, dry_run)
    # A stray file in a folder is no failure, unless nothing else was there.
    named = set(map(str, paths))
    nothing_read = bool(paths) and not (report.outcomes or report.unchanged_logs)
    if any(skip.broken or skip.path in named or nothing_read for skip in report.skips):
        raise SystemExit(1)


def _summarise(report: "Report", dry_run: bool) -> None:
    for log, faults in report.faults.items():
        note(f"{log}: passed over {', '.join(f'{n} × {what}' for what, n in faults.items())}")
    statuses: dict[str, str] = {}
    for outcome in report.outcomes:  # several logs may hold one session
        if statuses.get(outcome.session_id) not in ("new", "updated"):
            statuses[outcome.session_id] = outcome.status
    counts = Counter(statuses.values())
    details = ", ".join(f"{counts[key]} {words}" for key, words in _SUMMARY.items() if counts[key])
    summary = f"{_count(len(statuses), 'session')} read"
    summary += f": {details}." if details else "."
    if report.unchanged_logs:
        summary += f" {_count(report.unchanged_logs, 'log')} unchanged since the last import."
    note(summary + (" Nothing was written." if dry_run else ""))


def _count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
