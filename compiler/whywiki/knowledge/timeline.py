"""Grouping records into days, weeks and months."""

from collections.abc import Callable, Iterable
from datetime import date
from typing import Literal

from msgspec import Struct

from whywiki.model import Record

Level = Literal["day", "week", "month"]

# Each level groups records by itself, so a week that straddles a month counts nothing twice.
PERIOD_OF: dict[Level, Callable[[str], str]] = {
    "day": str,
    "week": lambda day: "{}-W{:02}".format(*date.fromisoformat(day).isocalendar()),
    "month": lambda day: day[:7],
}


class Period(Struct):
    level: Level
    key: str
    records: list[Record]

    @property
    def url(self) -> str:
        return f"timeline/{self.key}/"


def periods(records: Iterable[Record], level: Level) -> list[Period]:
    """The periods that have a record, in the records' order."""
    found: dict[str, Period] = {}
    for record in records:
        if record.date:
            key = PERIOD_OF[level](record.date)
            found.setdefault(key, Period(level, key, [])).records.append(record)
    return list(found.values())
