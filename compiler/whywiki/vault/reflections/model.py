"""A reflection, as everything after the reader sees it."""

from collections.abc import Iterable, Set
from operator import attrgetter
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from whywiki.model import Record, Turn

SOURCE = "Reflections"
Verdict = Literal["held", "refuted", "undecided"]
VERDICTS: tuple[Verdict, ...] = ("held", "refuted", "undecided")
PROSE = ("title", "root_cause", "next_action", "outcome", "lesson", "hypothesis")  # its fields


class Metric(Struct, array_like=True, frozen=True, gc=False):
    name: str
    value: float
    measured: bool | None = None  # None leaves it to the wording of the outcome


class Reflection(Struct, array_like=True, kw_only=True, eq=False, gc=False):
    id: str  # also its anchor
    record_id: str = ""
    path: str = ""  # masked; with `line`, for the owner's commands and never for a page
    line: int = 0
    day: str | None = None
    time: str | None = None  # ISO 8601 in the wiki's time zone
    task_id: str = ""
    title: str = ""
    status: str = ""
    hypothesis: str = ""
    outcome: str = ""
    verdict: Verdict | None = None
    root_cause: str = ""
    lesson: str = ""
    next_action: str = ""
    cost_usd: float | None = None
    worry: bool | None = None  # True for a fear, False for a hope, None if it does not say
    metrics: tuple[Metric, ...] = ()
    settles: tuple[str, ...] = ()
    project: str = ""
    author: str = ""
    tags: tuple[str, ...] = ()
    others: tuple[tuple[str, str], ...] = ()  # keys that we do not know, with their values

    @property
    def url(self) -> str:
        return f"records/{self.record_id}/#{self.id}"

    @property
    def name(self) -> str:
        """The title, or whatever can stand for one."""
        texts = (self.title, self.hypothesis, self.outcome, self.lesson, self.next_action)
        rest = (*(m.name for m in self.metrics), *(value for _, value in self.others))
        return next(filter(None, (*texts, self.task_id, *rest)), self.id)


class ReflectionTurn(Turn, kw_only=True):
    entry: Reflection


def is_reflections(record: Record) -> bool:
    return record.source == SOURCE and not record.shown_path.lower().endswith((".md", ".markdown"))


def entries_of(record: Record) -> list[Reflection]:
    return [turn.entry for turn in record.turns if isinstance(turn, ReflectionTurn)]


def without_texts(entries: list[Reflection], texts: Set[str]) -> list[Reflection]:
    """Return the entries, with each field emptied that holds one of these texts."""
    if not texts:
        return entries
    return [
        replace(entry, **{field: "" for field in PROSE if getattr(entry, field) in texts})
        for entry in entries
    ]


def in_order(entries: Iterable[Reflection]) -> list[Reflection]:
    """Sort entries, oldest first. One with no time follows the line above it."""
    timed, path, time = [], None, ""
    for entry in sorted(entries, key=attrgetter("path", "line")):
        above = time if entry.path == path else ""
        path = entry.path
        day = entry.day or ""
        time = entry.time or (above if above.startswith(day) else day)
        timed.append((time, entry))
    return [entry for _, entry in sorted(timed, key=lambda pair: pair[0])]
