"""`whywiki distill` on packets: for an agent that asks for them, and unattended."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from typing import NamedTuple

import click

from whywiki.cli.common import note, print_json, printable
from whywiki.distill.models import Model
from whywiki.distill.packet_queue import NoPacket, PacketQueue
from whywiki.distill.packets import Packet, Scope
from whywiki.distill.runner import Limits, Runner
from whywiki.errors import WhywikiError
from whywiki.model import Skip
from whywiki.vault.readings.load import unusable_readings


class Manner(NamedTuple):
    """How a run goes, whatever it sends."""

    model: Model | None
    limits: Limits
    is_dry: bool
    asks: bool  # the person, before anything is sent
    as_json: bool


def print_next(queue: PacketQueue, scope: Scope, budget: int | None, *, as_json: bool) -> None:
    """Lease a packet and print it. With none to give, print nothing on stdout."""
    packet = queue.take(scope, budget=budget)
    if isinstance(packet, NoPacket):
        _note_unusable(queue)
        note(str(packet))
    elif as_json:
        print_json(_row(packet) | {"prompt": packet.prompt})
    else:
        print(printable(f"Packet {packet.id}\n\n{packet.prompt}"))
        note(f"Packet {packet.id}: {_described(packet)}")


def take_answer(queue: PacketQueue, packet: str, writer: str, *, as_json: bool) -> None:
    """Check the answer on stdin, and store it."""
    try:
        answer = sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError:
        raise WhywikiError("The answer is not UTF-8. Save it as UTF-8.") from None
    stored = queue.answer(packet, answer, writer)
    if as_json:
        print_json({"packet": packet, "status": "written", "detail": stored})
    else:
        print(f"Stored. {stored.capitalize()}.")


def run_packets(
    queue: PacketQueue, scope: Scope, manner: Manner, agreed: Callable[[], None]
) -> None:
    """Say what is due, and have the model answer. `agreed` is called before anything is sent."""
    _note_unusable(queue)
    count = tokens = characters = 0
    for packet in manner.limits.allowed(queue.due(scope)):
        count, tokens = count + 1, tokens + packet.tokens
        characters += len(packet.prompt)
        if manner.is_dry:
            _show(packet, manner.as_json, "due", f"{packet.tokens:,} tokens", prompt=packet.prompt)
    summary = f"Packets due: {count:,}, with {characters:,} characters or about {tokens:,} tokens"
    summary += f", to {manner.model.place}." if manner.model else "."
    if count:
        summary += " What is written from their answers comes due after them."
    note(summary)
    if manner.model and not manner.is_dry:
        if manner.asks and count:
            click.confirm("Send them? They hold whole sessions.", abort=True, err=True)
        agreed()
        _run(Runner(queue, manner.model, manner.limits, note), scope, count, manner.as_json)


def _run(runner: Runner, scope: Scope, due: int, as_json: bool) -> None:
    counts: Counter[str] = Counter()
    try:
        with closing(runner.run(scope)) as results:
            for done, (packet, status, detail) in enumerate(results, 1):
                counts[status] += 1
                _show(packet, as_json, status, detail, progress=f"{done}/{max(done, due)}")
    finally:
        undone = counts.total() - counts["written"]
        note(
            f"Written: {counts['written']}. Tokens sent: about {runner.tokens_sent:,}."
            + (f" Not done: {undone}; run it again to go on." if undone else "")
        )
    if runner.ending != NoPacket():
        note(str(runner.ending))
    if undone:
        sys.exit(1)


def note_damaged(skip: Skip) -> None:
    """Say that a file of a model's prose cannot be read, and so will not be rewritten."""
    note(f"{skip.path}: {skip.reason}. It was left alone: mend it or delete it.")


def _note_unusable(queue: PacketQueue) -> None:
    for skip in queue.wiki.unreadable_prose():
        note_damaged(skip)
    for record in queue.wiki.records:
        for warning in unusable_readings(record):
            note(f"{record.path}: {warning}")


def _row(packet: Packet) -> dict[str, object]:
    return {
        "packet": packet.id,
        "kind": packet.kind,
        "project": packet.project,
        "tokens": packet.tokens,
    }


def _described(packet: Packet) -> str:
    return f"{packet.kind}, {packet.subject}, about {packet.tokens:,} tokens"


def _show(packet: Packet, as_json: bool, status: str, detail: str, **more: str) -> None:
    if as_json:
        print_json(_row(packet) | {"status": status, "detail": detail} | more)
    else:
        line = f"{more.get('progress', '')} {packet.kind}, {packet.subject}: {status}: {detail}"
        print(printable(line.strip()), flush=True)
