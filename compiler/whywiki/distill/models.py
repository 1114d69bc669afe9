"""Asking a model, however it is reached, and trying again where a failure may pass."""

import time
from collections.abc import Callable
from typing import Protocol

from whywiki.errors import WhywikiError
from whywiki.vault.privacy.masking import Masker

MAX_REPLY_BYTES = 200_000
PAUSES = (2, 10)  # seconds before each further try
MAX_WAIT = 120  # the longest Retry-After that is sat out
_DETAIL_CHARS = 200


class NoReply(Exception):
    """One request failed. A fault that every request would share is a `WhywikiError`."""

    def __init__(self, reason: str, *, may_pass: bool = True, wait: int = 0) -> None:
        super().__init__(reason)
        self.may_pass, self.wait = may_pass, wait


class Model(Protocol):
    name: str  # as pages credit it
    place: str  # as the person is told where text goes

    def ask(self, prompt: str) -> str:
        """Return the reply, or raise `NoReply`."""

    def stop(self) -> None:
        """End the requests that other threads are waiting for."""


def ask_patiently(model: Model, prompt: str, tell: Callable[[str], None]) -> str:
    """Return the reply, after further tries if a failure may pass. `tell` hears of each."""
    for pause in PAUSES:
        try:
            return _answer(model, prompt)
        except NoReply as failure:
            if not failure.may_pass:
                raise
            if failure.wait > MAX_WAIT:
                raise WhywikiError(
                    f"{model.place} asks to wait {failure.wait} s: {failure}"
                ) from None
            tell(f"{failure}; trying again in {max(pause, failure.wait)} s")
            time.sleep(max(pause, failure.wait))
    return _answer(model, prompt)


def _answer(model: Model, prompt: str) -> str:
    if reply := model.ask(prompt).strip():
        return reply
    raise NoReply("the reply was empty")


def within_limit(reply: bytes) -> bytes:
    if len(reply) > MAX_REPLY_BYTES:
        raise NoReply(f"the reply is over {MAX_REPLY_BYTES // 1000} kB", may_pass=False)
    return reply


def detail_of(text: str, mask: Masker) -> str:
    """Make a short, masked line of what a failed model said."""
    return " ".join(mask(text).split())[:_DETAIL_CHARS]
