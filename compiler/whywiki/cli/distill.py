"""`whywiki distill`."""

from __future__ import annotations

import os
import sys
from collections import Counter
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, printable

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.distill.jobs import Distiller, Job
    from whywiki.distill.models import Model

KEY_VARIABLE = "WHYWIKI_API_KEY"
_FAILURES_IN_A_ROW = 3
_KINDS = ("topic", "day", "week", "month", "quarter", "half")


@click.command()
@click.argument("names", metavar="[TOPIC|PERIOD]...", nargs=-1)
@click.option(
    "--every",
    multiple=True,
    type=click.Choice(_KINDS),
    help="All pages of this kind.  [default, with no names: topic and month]",
)
@click.option("--command", metavar="LINE", help="A program that answers a prompt on stdin.")
@click.option(
    "--endpoint",
    metavar="URL",
    help=f"An OpenAI-compatible API. Its key, if it needs one, is read from ${KEY_VARIABLE}.",
)
@click.option("--model", metavar="NAME", help="The endpoint's model.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    default=180,
    show_default=True,
    help="How long one answer may take.",
)
@click.option("-n", "--limit", type=click.IntRange(1), help="Ask for at most this many summaries.")
@click.option("--force", is_flag=True, help="Also redo the summaries that are up to date.")
@click.option(
    "--unpublished", is_flag=True, help="Also send what the publishing filters hold back."
)
@click.option("--dry-run", is_flag=True, help="Send nothing. With --json, print the prompts.")
@click.option("-y", "--yes", is_flag=True, help="Start without asking.")
@json_option
@pass_project
def distill(
    project: Project,
    names: tuple[str, ...],
    every: tuple[str, ...],
    command: str | None,
    endpoint: str | None,
    model: str | None,
    timeout: float,
    limit: int | None,
    force: bool,
    unpublished: bool,
    dry_run: bool,
    yes: bool,
    as_json: bool,
) -> None:
    """Have a model sum up topics and periods, citing their quotations.

    Only the masked quotations are sent, and only for summaries whose quotations have changed.

    \b
    whywiki distill --dry-run
    whywiki distill SQLite 2026-09 --command "claude -p"
    whywiki distill --every week --endpoint http://localhost:8080/v1 --model local
    """
    from whywiki.distill.jobs import Distiller
    from whywiki.model import Skip
    from whywiki.text.tokens import count_tokens
    from whywiki.wiki import FOR_TOPICS, Wiki

    writer = (
        None
        if dry_run and not (command or endpoint)
        else _model(project, command, endpoint, model, timeout)
    )
    distiller = Distiller(Wiki(project if unpublished else project.for_publishing(), FOR_TOPICS))
    jobs = list(distiller.jobs(names, every or (() if names else ("topic", "month"))))
    for skip in (job.stored for job in jobs if isinstance(job.stored, Skip)):
        note(f"{skip.path}: {skip.reason}. It was left alone: mend it or delete it.")
    due = [j for j in jobs if (force or not j.is_current) and not isinstance(j.stored, Skip)][
        :limit
    ]
    note(
        f"Summaries to write: {len(due):,} ({sum(job.is_current for job in jobs):,} up to date). "
        f"Quotations to send: {sum(len(job.sources) for job in due):,}, "
        f"about {sum(count_tokens(job.prompt) for job in due):,} tokens"
        + (f", to {writer.place}." if writer else ".")
    )
    if dry_run or not writer:
        for job in due:
            _show(job, as_json, f"{len(job.sources)} to send", status="due", prompt=job.prompt)
    elif due:
        if not yes and sys.stdin.isatty():
            click.confirm("Send them?", abort=True, err=True)
        _run(distiller, due, writer, as_json)


def _model(
    project: Project, command: str | None, endpoint: str | None, model: str | None, timeout: float
) -> Model:
    from whywiki.distill.models import Command, Endpoint
    from whywiki.vault.privacy.masking import masker_of

    mask = masker_of(project.settings)
    if command and not endpoint and not model:
        return Command(command, timeout, mask)
    if endpoint and model and not command:
        return Endpoint(endpoint, model, os.environ.get(KEY_VARIABLE, "").strip(), timeout, mask)
    raise click.UsageError("Give either --command, or --endpoint and --model. There is no default.")


def _run(distiller: Distiller, jobs: list[Job], model: Model, as_json: bool) -> None:
    import signal

    from msgspec import to_builtins

    from whywiki.distill.models import NoReply

    counts: Counter[str] = Counter()
    in_a_row = 0
    # As on Ctrl-C, the command that is running must end with us.
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for job in jobs:
            try:
                kept, dropped = distiller.run(job, model, note)
            except NoReply as failure:
                status, line, details = "failed", f"failed: {failure}", {"error": str(failure)}
            else:
                status = "written" if kept else "empty"
                line = f"kept {len(kept)} of {len(kept) + len(dropped)} sentences"
                if job.has_summary and not kept:
                    line += "; the earlier summary stays"
                details = to_builtins({"sentences": kept, "dropped": dropped})
            counts[status] += 1
            _show(job, as_json, line, status=status, **details)
            in_a_row = in_a_row + 1 if status == "failed" else 0
            if in_a_row == _FAILURES_IN_A_ROW:
                break
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
        left = len(jobs) - counts["written"] - counts["empty"]
        note(
            f"Written: {counts['written']}. With no sentence left: {counts['empty']}."
            + (f" Not done: {left}; run it again to go on." if left else "")
        )
    if left:
        sys.exit(1)


def _show(job: Job, as_json: bool, line: str, **details: object) -> None:
    if as_json:
        print_json({"url": job.page.url, "lens": job.lens, "path": job.path, **details})
    else:
        print(printable(f"{job.page.url} {job.lens}: {line}"), flush=True)
