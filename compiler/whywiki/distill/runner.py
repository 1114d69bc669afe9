"""An unattended run: sending packets to a model, several at a time."""

import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from itertools import islice
from queue import SimpleQueue
from typing import Literal, NamedTuple, Protocol, TypeVar

from whywiki.distill.models import Model, NoReply, ask_patiently
from whywiki.distill.packet_queue import NoPacket, PacketQueue
from whywiki.distill.packets import Outdated, Packet, Refused, Scope
from whywiki.text.tokens import count_tokens

FAILURES_IN_A_ROW = 3
_RETRY = "{prompt}\n\nYou answered:\n\n{answer}\n\n{refusal}\n"


class _HasPrompt(Protocol):
    @property
    def prompt(self) -> str: ...


Asking = TypeVar("Asking", bound=_HasPrompt)


class Limits(NamedTuple):
    at_once: int
    packets: int | None = None
    tokens: int | None = None  # of prompts, second tries included

    def allowed(self, requests: Iterable[Asking]) -> Iterator[Asking]:
        """Yield as many of the first requests as the limits have room for."""
        tokens = 0
        for request in islice(requests, self.packets):
            tokens += count_tokens(request.prompt)
            if self.tokens is not None and tokens > self.tokens:
                return
            yield request


class Result(NamedTuple):
    packet: Packet
    status: Literal["written", "refused", "failed", "outdated"]
    detail: str


class _Reply(NamedTuple):
    packet: Packet
    is_second_try: bool
    answer: str | Exception


class Runner:
    """Answers packets until none is due. Threads only wait for the model, and do nothing else."""

    def __init__(
        self, queue: PacketQueue, model: Model, limits: Limits, tell: Callable[[str], None]
    ):
        self._queue, self._model, self._limits, self._tell = queue, model, limits, tell
        self._replies: SimpleQueue[_Reply] = SimpleQueue()
        self._past: set[str] = set()
        self._in_hand = self._taken = 0
        self.tokens_sent = 0
        self.ending = NoPacket()  # why the queue last gave no packet

    def run(self, scope: Scope) -> Generator[Result, None, None]:
        """Yield what became of each packet, until none is left or too many fail in a row."""
        failures = 0
        with self._queue.leases.running() as name:
            try:
                self._fill(scope, name)
                while self._in_hand:
                    reply = self._replies.get()
                    self._in_hand -= 1
                    if result := self._settle(reply):
                        failures = failures + 1 if result.status in ("refused", "failed") else 0
                        yield result
                    if failures < FAILURES_IN_A_ROW:
                        self._fill(scope, name)
            finally:
                self._model.stop()

    @property
    def _budget(self) -> int | None:
        return None if self._limits.tokens is None else self._limits.tokens - self.tokens_sent

    def _fill(self, scope: Scope, name: str) -> None:
        while self._in_hand < self._limits.at_once and self._taken != self._limits.packets:
            packet = self._queue.take(scope, budget=self._budget, run=name, past=self._past)
            if isinstance(packet, NoPacket):
                self.ending = packet
                return
            self._taken += 1
            self._past.update(packet.claims)
            self._send(packet, packet.prompt, is_second_try=False)

    def _send(self, packet: Packet, prompt: str, *, is_second_try: bool) -> None:
        def ask() -> None:
            answer: str | Exception
            try:
                answer = ask_patiently(self._model, prompt, self._tell)
            except Exception as error:  # it is raised again, in the caller's thread
                answer = error
            self._replies.put(_Reply(packet, is_second_try, answer))

        self._in_hand += 1
        self.tokens_sent += count_tokens(prompt)
        threading.Thread(target=ask, daemon=True).start()

    def _settle(self, reply: _Reply) -> Result | None:
        """Store a reply, or send a refused one back once. Return None if it was sent back."""
        packet, is_second_try, answer = reply
        try:
            if isinstance(answer, Exception):
                raise answer
            return Result(
                packet, "written", self._queue.answer(packet.id, answer, self._model.name)
            )
        except Outdated as error:
            return Result(packet, "outdated", str(error))
        except NoReply as error:
            result = Result(packet, "failed", str(error))
        except Refused as refusal:
            prompt = _RETRY.format(prompt=packet.prompt, answer=answer, refusal=refusal)
            if not is_second_try and (self._budget is None or count_tokens(prompt) <= self._budget):
                self._send(packet, prompt, is_second_try=True)
                return None
            result = Result(packet, "refused", "; ".join(refusal.faults))
        self._queue.give_back(packet.id)
        return result
