"""Periods, from six hours to half a year.

A moment is a day, `2026-04-08`, or a quarter of one, `2026-04-08_06`, in the wiki's time zone.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, tzinfo
from functools import cache, cached_property
from typing import Literal, NamedTuple

from whywiki.model import Record
from whywiki.vault.dates import day_in_name, local_time

Level = Literal["hours", "day", "week", "month", "quarter", "half"]

# Each level groups moments by itself, so a week that straddles a month counts nothing twice.
_PERIOD_OF: dict[Level, Callable[[str], str | None]] = {
    "hours": lambda moment: moment if "_" in moment else None,
    "day": lambda moment: moment[:10],
    "week": lambda moment: "{}-W{:02}".format(*date.fromisoformat(moment[:10]).isocalendar()),
    "month": lambda moment: moment[:7],
    "quarter": lambda moment: f"{moment[:4]}-Q{(int(moment[5:7]) + 2) // 3}",
    "half": lambda moment: f"{moment[:4]}-H{(int(moment[5:7]) + 5) // 6}",
}
LEVELS = list(_PERIOD_OF)


class Visit(NamedTuple):
    """A record at a moment, with the share of its turns that fell then."""

    moment: str
    record: Record
    share: float


@dataclass
class Period:
    level: Level
    key: str
    visits: list[Visit] = field(default_factory=list)

    @property
    def url(self) -> str:
        return f"timeline/{self.key}/"

    @cached_property
    def records(self) -> list[Record]:
        return list({visit.record.id: visit.record for visit in self.visits}.values())

    def total(self, *keys: str) -> float:
        """Add up a property, such as `cost_usd`. A session's is spread over its turns."""
        return sum(
            _number(v.record.value(key)) * v.share
            for key in keys
            for v in self.visits
            if key in v.record.properties
        )


def moment_of(time: str | None, zone: tzinfo) -> str | None:
    if not (time and (local := local_time(time, zone))):
        return None
    day = day_in_name(str(local.date()))
    return day and f"{day}_{local.hour // 6 * 6:02}"


@cache
def period_of(moment: str, level: Level) -> str | None:
    return _PERIOD_OF[level](moment)


def visits_of(record: Record, turns_at: Mapping[str, int]) -> list[Visit]:
    total = sum(turns_at.values())
    visits = [Visit(moment, record, count / total) for moment, count in turns_at.items()]
    if record.date and not any(moment.startswith(record.date) for moment in turns_at):
        visits.append(Visit(record.date, record, 0 if visits else 1))
    return visits


def periods(visits: Iterable[Visit], level: Level) -> list[Period]:
    """The periods that have a visit, in the visits' order."""
    found: dict[str, Period] = {}
    for visit in visits:
        if key := period_of(visit.moment, level):
            if key not in found:
                found[key] = Period(level, key)
            found[key].visits.append(visit)
    return list(found.values())


def _number(text: str | None) -> float:
    try:
        number = float(text.replace(",", "").lstrip("$")) if text else 0
    except ValueError:
        return 0
    return number if 0 <= number < 1e15 else 0
