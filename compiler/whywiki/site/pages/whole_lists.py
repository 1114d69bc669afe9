"""The whole lists of events, to which shortened ones link."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby

from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.locales import Labels
from whywiki.site.pages.changelog_sections import PERIOD_KEYS, Lines
from whywiki.site.pages.page import Fact, Link, Page, Section

_PER_PAGE = 200


class WholeList:
    """One kind of event of a project or a topic, newest first and by day."""

    def __init__(self, owner: Link, base: str, kind: Kind, events: Sequence[Event]) -> None:
        """`owner` leads back to its page, and `base` is how its addresses begin."""
        self._owner, self._name, self.events = owner, PERIOD_KEYS[kind], events
        self.has_pages = len(events) > 1  # a list of one is never shortened
        self._base = f"{base}_{self._name}"

    @cached_property
    def _places(self) -> Mapping[Event, int]:
        return {event: place for place, event in enumerate(self.events)}

    def _url(self, page: int) -> str:
        return f"{self._base}_{page + 1}/" if page else f"{self._base}/"

    def more(self, shown: int, among: Sequence[Event], labels: Labels) -> Link | None:
        """Say how many of some of its events are shown, and link to where those begin."""
        if shown >= len(among) or not self.has_pages:
            return None
        return Link(labels["some_of"].format(shown, len(among)), self.url_of(among[0]))

    def url_of(self, event: Event) -> str:
        """Return the address of an event's day in the list."""
        place = self._places[event]
        return self._url(place // _PER_PAGE) + (f"#{_day_key(event)}" if place else "")

    def pages(self, lines: Lines, labels: Labels) -> Iterator[Page]:
        """Yield its pages."""
        starts = range(0, len(self.events), _PER_PAGE) if self.has_pages else range(0)
        pager = [Link(str(page + 1), self._url(page)) for page in range(len(starts))]
        title = f"{self._owner.text}: {labels[self._name]}"
        facts: list[Fact] = [labels.count("entry_count", len(self.events)), self._owner]
        for start, own in zip(starts, pager, strict=True):
            days = groupby(self.events[start : start + _PER_PAGE], _day_key)
            sections = [_day(key, list(events), lines, labels) for key, events in days]
            yield Page(own.url, title, facts, sections, pager if len(pager) > 1 else [])


def _day_key(event: Event) -> str:
    return f"d{event.moment[:10]}" if event.moment else "undated"


def _day(key: str, events: list[Event], lines: Lines, labels: Labels) -> Section:
    title = events[0].moment[:10] or labels["undated"]
    return Section(key, title, "events", list(map(lines.listed, events)))
