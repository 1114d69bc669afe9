"""`whywiki distill` on quotations alone: short summaries of topics and periods."""

import sys
from collections import Counter
from collections.abc import Sequence

import click
from msgspec import to_builtins

from whywiki.cli.common import note, print_json, printable
from whywiki.cli.distill_packets import Manner, note_damaged
from whywiki.config import Project
from whywiki.distill.models import Model, NoReply
from whywiki.distill.runner import FAILURES_IN_A_ROW
from whywiki.distill.summaries import Summariser, SummaryJob
from whywiki.model import Skip
from whywiki.text.tokens import count_tokens
from whywiki.wiki import FOR_TOPICS, Wiki


def summarise(
    view: Project, names: Sequence[str], every: Sequence[str], manner: Manner, *, is_forced: bool
) -> None:
    """Say what is due, and have the model write it."""
    summariser = Summariser(Wiki(view, FOR_TOPICS))
    if not names and not every:
        every = ("topic", "month")
    jobs = list(summariser.jobs(names, every))
    due = []
    for job in jobs:
        if isinstance(job.stored, Skip):
            note_damaged(job.stored)
        elif is_forced or not job.is_current:
            due.append(job)
    due = list(manner.limits.allowed(due))
    note(
        f"Summaries to write: {len(due):,} ({sum(job.is_current for job in jobs):,} up to date). "
        f"Quotations to send: {sum(len(job.sources) for job in due):,}, "
        f"about {sum(count_tokens(job.prompt) for job in due):,} tokens"
        + (f", to {manner.model.place}." if manner.model else ".")
    )
    if manner.is_dry or not manner.model:
        for job in due:
            line = f"{len(job.sources)} to send"
            _show(job, manner.as_json, line, status="due", prompt=job.prompt)
    elif due:
        if manner.asks:
            click.confirm("Send them?", abort=True, err=True)
        _run(summariser, due, manner.model, manner.as_json)


def _run(summariser: Summariser, jobs: list[SummaryJob], model: Model, as_json: bool) -> None:
    counts: Counter[str] = Counter()
    in_a_row = 0
    try:
        for job in jobs:
            try:
                kept, dropped = summariser.run(job, model, note)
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
            if in_a_row == FAILURES_IN_A_ROW:
                break
    finally:
        left = len(jobs) - counts["written"] - counts["empty"]
        note(
            f"Written: {counts['written']}. With no sentence left: {counts['empty']}."
            + (f" Not done: {left}; run it again to go on." if left else "")
        )
    if left:
        sys.exit(1)


def _show(job: SummaryJob, as_json: bool, line: str, **details: object) -> None:
    if as_json:
        print_json({"url": job.subject.url, "lens": job.lens, "path": job.path, **details})
    else:
        print(printable(f"{job.subject.url} {job.lens}: {line}"), flush=True)
