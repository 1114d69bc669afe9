"""Progress for long work: a bar on a terminal, and now and then a line in a log."""

import sys
import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_QUIET_SECONDS = 0.7
_SECONDS_BETWEEN_LINES = 2.0


def track(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Pass `steps` through. Work that ends quickly prints nothing."""
    terminal = sys.stderr.isatty()
    due = time.monotonic() + _QUIET_SECONDS
    shown = False
    for done, step in enumerate(steps, 1):
        yield step
        if time.monotonic() >= due and done < total:
            percent = 100 * done // total
            line = f"\r{label} [{'#' * (percent // 5):20}]" if terminal else label
            print(f"{line} {percent}%", end="" if terminal else "\n", file=sys.stderr, flush=True)
            due = time.monotonic() + (0.1 if terminal else _SECONDS_BETWEEN_LINES)
            shown = True
    if shown and terminal:
        print("\r" + " " * (len(label) + 28), end="\r", file=sys.stderr, flush=True)
