"""The `reflections:` and `strategy:` settings."""

import math
from datetime import date
from typing import Annotated, Literal

from msgspec import Meta

from whywiki.config.base import Strict

Days = Annotated[int, Meta(ge=1, le=36_500)]


class ReflectionSettings(Strict, frozen=True):
    """Where reflections are, and how long a hypothesis may wait."""

    # Files to read besides each `reflections.jsonl` in the vault and in `memory: workspaces`.
    files: str | tuple[str, ...] = ()
    overdue_days: Days = 14  # A hypothesis left undecided for longer is flagged.


class Strategy(Strict, frozen=True):
    """What the agent concentrates on, and how to tell whether that works."""

    focus: str  # What the agent concentrates on, in a sentence.
    metric: str  # Its name in the reflections' `metrics`.
    target: float  # The value to reach.
    better: Literal["higher", "lower"]  # Which way the metric should move.
    review_days: Days = 14  # The review window: the metric must move within so many days.
    since: date | None = None  # When the focus began. Earlier measurements do not count.

    def __post_init__(self) -> None:
        if not math.isfinite(self.target):
            raise ValueError("target must be a number")
