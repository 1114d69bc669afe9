"""The day that pages take for today.

No clock may reach a page, and the newest date may be a slip or a plan. So the records are asked.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from whywiki.knowledge.timeline import Visit
from whywiki.vault.reflections.model import is_reflections

_ENOUGH_DAYS = 3  # records on so many days are work that went on, not a slip or a plan
_SLIP_GAP = 300  # days; a wrong year lies further than this after the rest
_NOTE_GAP = 7  # days; a pause this long never breaks the pace
_RECENT_DAYS = 10


class Present(NamedTuple):
    """The days that stand in for the clock. Each is None where no record has a date."""

    day: date | None  # the last on which something happened
    reviewed: date | None  # the one that reflections are judged on, which no one note can move
    horizon: date | None  # any later date is taken for a slip

    def is_slip(self, day: str | None) -> bool:
        """Whether a date lies so far after the vault's others that its year must be wrong."""
        return bool(day and self.horizon and day > str(self.horizon))


def present_of(visits: Iterable[Visit]) -> Present:
    """Work out the present from the days on which the records were written."""
    every, imported, reflected, spoken = set(), set(), set(), set()
    for moment, record, _ in visits:
        day = date.fromisoformat(moment[:10])
        every.add(day)
        if record.is_imported:
            imported.add(day)
        if record.is_transcript:
            spoken.add(day)
        if is_reflections(record):
            reflected.add(day)
    days = without_slips(sorted(every), max(imported, default=date.min))
    if not days:
        return Present(None, None, None)
    # A program dated these as they took place. A person dated the rest.
    stamped = (imported | reflected).intersection(days)
    today = _last_not_planned(days, max(stamped, default=None), spoken)
    past = [day for day in days if day <= today]
    attested = past[-_ENOUGH_DAYS:][0]
    return Present(today, max([attested, *reflected.intersection(past)]), days[-1])


def without_slips(days: Sequence[date], certain: date = date.min) -> list[date]:
    """Drop from sorted days the last few, if they lie a year or so after the rest.

    No day up to `certain` is dropped.
    """
    end = len(days)
    for place in range(len(days) - 1, 0, -1):
        if end - place >= _ENOUGH_DAYS or days[place] <= certain:
            break
        is_far = (days[place] - days[place - 1]).days > _SLIP_GAP
        if is_far and end - place <= place:
            end = place
        if len(days) - end >= _ENOUGH_DAYS:
            break
    return list(days[:end])


def _last_not_planned(days: list[date], stamped: date | None, spoken: set[date]) -> date:
    """Return the last day that is no plan.

    A day that a person wrote counts if enough days follow it, or if it keeps the pace.
    """
    place = max(days.index(stamped) if stamped else 0, len(days) - _ENOUGH_DAYS)
    if len(days) <= _ENOUGH_DAYS and not stamped:
        place = (len(days) - 1) // 2  # most of a vault is no plan
    recent = days[: place + 1][-_RECENT_DAYS:]
    pace = median([(later - day).days for day, later in pairwise(recent)] or [0])
    today = days[place]
    # Where sessions or runs lead up to the present, a note that lies after them all is a plan.
    has_records_of_work = today == stamped or today in spoken
    for day in days[place + 1 :]:
        is_in_step = (day - today).days <= max(_NOTE_GAP, 2 * pace)
        if is_in_step and (day in spoken or not has_records_of_work):
            today = day
    return today
