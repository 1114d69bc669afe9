"""`whywiki distill`: its options, and which way of running they ask for."""

from __future__ import annotations

import os
import signal
import sys
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from whywiki.cli.common import filter_options, json_option, note, pass_project

if TYPE_CHECKING:
    from whywiki.cli.distill_packets import Manner
    from whywiki.config import Project
    from whywiki.distill.models import Model
    from whywiki.distill.packet_queue import PacketQueue
    from whywiki.distill.packets import Scope
    from whywiki.queries import Filters

KEY_VARIABLE = "WHYWIKI_API_KEY"
_KINDS = ("topic", "hours", "day", "week", "month", "quarter", "half")
_PACKET_SECONDS, _SUMMARY_SECONDS = 900, 180


class _Options(NamedTuple):
    names: tuple[str, ...]
    every: tuple[str, ...]
    is_next: bool
    answer: str | None
    release: bool
    sessions: bool | None
    command: str | None
    endpoint: str | None
    model: str | None
    timeout: float | None
    jobs: int
    filters: Filters
    limit: int | None
    budget: int | None
    size: int | None
    language: str
    force: bool
    unpublished: bool
    dry_run: bool
    yes: bool
    as_json: bool


@click.command()
@click.argument("names", metavar="[TOPIC|PERIOD]...", nargs=-1)
@click.option(
    "--every",
    multiple=True,
    type=click.Choice(_KINDS),
    help="Write all pages of this type.  [default for summaries: topic and month]",
)
@click.option("--next", "is_next", is_flag=True, help="Print the next packet, for you to answer.")
@click.option("--answer", metavar="PACKET", help="Check and store the answer on stdin.")
@click.option("--release", is_flag=True, help="Take back the packets that agents left unanswered.")
@click.option(
    "--sessions/--quotations",
    default=None,
    help="Whether a command or an endpoint gets whole sessions. It is remembered.  "
    "[default: quotations]",
)
@click.option("--command", metavar="LINE", help="A program that answers a prompt on stdin.")
@click.option(
    "--endpoint",
    metavar="URL",
    help=f"An OpenAI-compatible API. Its key, if it needs one, is read from ${KEY_VARIABLE}.",
)
@click.option("--model", metavar="NAME", help="The endpoint's model, or who wrote an answer.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    help=f"How long one answer may take.  [default: {_PACKET_SECONDS}, or {_SUMMARY_SECONDS} on "
    "quotations]",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, 32),
    default=3,
    show_default=True,
    help="How many packets to send at a time.",
)
@filter_options("project", "from", "to")
@click.option("-n", "--limit", type=click.IntRange(1), help="Send at most this many requests.")
@click.option(
    "--budget", metavar="TOKENS", type=click.IntRange(1), help="Send at most this many tokens."
)
@click.option(
    "--size",
    metavar="TOKENS",
    type=click.IntRange(3000),
    help="How large one packet may be.  [default: 20000]",
)
@click.option(
    "--language", metavar="CODE", default="", help="The articles' language.  [default: the wiki's]"
)
@click.option("--force", is_flag=True, help="Also redo what is up to date.")
@click.option(
    "--unpublished", is_flag=True, help="Also send what the publishing filters hold back."
)
@click.option("--dry-run", is_flag=True, help="Send nothing. With --json, print the prompts.")
@click.option("-y", "--yes", is_flag=True, help="Start without asking.")
@json_option
@pass_project
def distill(project: Project, **given: Any) -> None:
    """Have a model read sessions and edit the wiki, citing their words.

    An agent asks for a packet with --next, and hands its answer to --answer. A command or an
    endpoint answers unattended. It gets only quotations, for short summaries of topics and
    periods, until you pass --sessions once. With names or --every, it writes only those pages.

    \b
    whywiki distill --sessions --dry-run
    whywiki distill --next --project shop
    whywiki distill --answer 5b1e07c2a9 --model NAME < answer.json
    whywiki distill --sessions --command "claude -p" --budget 500000
    whywiki distill SQLite 2026-09 --endpoint http://localhost:8080/v1 --model local
    """
    options = _Options(**given)
    if options.is_next or options.answer is not None or options.release:
        _serve_agent(project, options)
        return
    # As on Ctrl-C, the commands that are running must end with us.
    on_terminate = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        _run_unattended(project, options)
    finally:
        signal.signal(signal.SIGTERM, on_terminate)


def _serve_agent(project: Project, options: _Options) -> None:
    from whywiki.cli.distill_packets import print_next, take_answer
    from whywiki.distill.packet_queue import PacketQueue

    if [options.is_next, options.answer is not None, options.release].count(True) > 1:
        raise click.UsageError("Give one of --next, --answer and --release.")
    if options.command or options.endpoint or options.force or options.dry_run:
        raise click.UsageError(
            "--command, --endpoint, --force and --dry-run do not go with --next, --answer or "
            "--release. To see what is due, run: whywiki distill --sessions --dry-run"
        )
    if options.sessions is False:
        raise click.UsageError("--quotations goes with --command or --endpoint.")
    queue = PacketQueue(project, is_unpublished=options.unpublished)
    if options.release:
        note(f"Packets taken back: {queue.give_back()}.")
    elif options.answer is not None:
        take_answer(queue, options.answer, options.model or "an agent", as_json=options.as_json)
    else:
        print_next(queue, _scope(queue, options), options.budget, as_json=options.as_json)


def _run_unattended(project: Project, options: _Options) -> None:
    from whywiki.cli.distill_packets import run_packets
    from whywiki.cli.distill_summaries import summarise
    from whywiki.distill.consent import may_send_sessions, remember
    from whywiki.distill.packet_queue import PacketQueue

    sends_sessions = may_send_sessions(project) if options.sessions is None else options.sessions
    if (options.filters or options.language) and not sends_sessions:
        raise click.UsageError("--project, --from, --to and --language need --sessions.")
    manner = _manner(project, options, _PACKET_SECONDS if sends_sessions else _SUMMARY_SECONDS)
    if sends_sessions:
        queue = PacketQueue(project, is_unpublished=options.unpublished)
        agreed = partial(remember, project, may_send=True)
        run_packets(queue, _scope(queue, options), manner, agreed)
        return
    if options.sessions is not None and not options.dry_run:
        remember(project, may_send=options.sessions)
    view = project if options.unpublished else project.for_publishing()
    summarise(view, options.names, options.every, manner, is_forced=options.force)
    if options.sessions is None:
        note("Only quotations are sent. To have whole sessions read, pass --sessions once.")


def _scope(queue: PacketQueue, options: _Options) -> Scope:
    from whywiki.distill.packets import DEFAULT_SIZE, language_tag, scope_of

    size = options.size or DEFAULT_SIZE
    scope = scope_of(queue.wiki, options.filters, size, is_forced=options.force)
    language = language_tag(options.language)
    return scope._replace(names=options.names, every=options.every, language=language)


def _manner(project: Project, options: _Options, seconds: int) -> Manner:
    from whywiki.cli.distill_packets import Manner
    from whywiki.distill.runner import Limits

    model = None
    if options.command or options.endpoint or not options.dry_run:
        timeout = options.timeout or seconds
        model = _model(project, options.command, options.endpoint, options.model, timeout)
    limits = Limits(options.jobs, options.limit, options.budget)
    asks = not options.yes and sys.stdin.isatty()
    return Manner(model, limits, options.dry_run, asks, options.as_json)


def _model(
    project: Project, command: str | None, endpoint: str | None, model: str | None, timeout: float
) -> Model:
    from whywiki.distill.endpoint import Endpoint
    from whywiki.distill.model_command import ModelCommand
    from whywiki.vault.privacy.masking import masker_of

    mask = masker_of(project.settings)
    if command and not endpoint and not model:
        return ModelCommand(command, timeout, mask)
    if endpoint and model and not command:
        return Endpoint(endpoint, model, os.environ.get(KEY_VARIABLE, "").strip(), timeout, mask)
    raise click.UsageError(
        "Give --next, or --command, or --endpoint and --model. There is no default."
    )
