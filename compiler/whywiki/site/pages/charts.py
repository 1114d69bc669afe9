"""Charts, as inline SVG, and calendars. Each mark is a link, with a title that describes it."""

import math
from calendar import Calendar
from collections.abc import Callable
from datetime import date
from html import escape

from whywiki.site.pages.page import Item, Section

Address = Callable[[str], str]

_SHADES = 3
_WIDTH = 350  # what a phone shows without shrinking the labels


def bars(section: Section, address: Address) -> str:
    items = section.items
    most, width = max(item.amount for item in items), min(32, _WIDTH // len(items))
    marks = []
    for place, item in enumerate(items):
        height = max(1, round(56 * item.amount / most))
        shape = (
            f'<rect x="{place * width}" y="{72 - height}" width="{width - 2}" height="{height}"/>'
        )
        marks.append(
            _mark(item, shape, address) if item.amount else f'<g class="ww-faint">{shape}</g>'
        )
    peak = next(place for place, item in enumerate(items) if item.amount == most)
    marks.append(_label(max(12, (peak + 0.5) * width - 1), 12, str(most), "middle"))
    marks.append(_label(0, 88, f"{items[0].link.text} – {items[-1].link.text}"))
    return _figure(section, _WIDTH, 92, marks)


def calendar(section: Section, address: Address) -> str:
    """One month, as a grid whose days are large enough to tap. `columns` name the weekdays."""
    by_day = {item.link.text: item for item in section.items}
    most = max(item.amount for item in section.items)
    first = date.fromisoformat(min(by_day))
    cells = [f"<b>{escape(name)}</b>" for name in section.columns]
    for day in Calendar().itermonthdates(first.year, first.month):
        if day.month != first.month:
            cells.append("<span></span>")
        elif item := by_day.get(str(day)):
            title = escape(f"{day}: {item.facts[0]}")
            shade = math.ceil(_SHADES * item.amount / most)
            link = address(item.link.url)
            cells.append(f'<a href="{link}" title="{title}" class="ww-shade-{shade}">{day.day}</a>')
        else:
            cells.append(f"<span>{day.day}</span>")
    return f'<div class="ww-month">{"".join(cells)}</div>'


def trend(section: Section, address: Address) -> str:
    """A metric against its target. The items are days, oldest first, and then the target."""
    width, tall, margin = _WIDTH, 180, 28
    *points, target = section.items
    days = [date.fromisoformat(point.link.text).toordinal() for point in points]
    values = [item.value for item in section.items]
    low, span = min(values), max(values) - min(values)

    def height(value: float) -> int:
        return round(margin + (tall - 3 * margin) * (1 - (value - low) / span if span else 0.5))

    step = (width - 2 * margin) / max(1, days[-1] - days[0])
    places = [
        (round(margin + (day - days[0]) * step), height(point.value))
        for day, point in zip(days, points, strict=True)
    ]
    goal = height(target.value)
    marks = [
        f'<path d="M0 {goal}H{width}" stroke-dasharray="5 4"/>',
        _label(width / 2, goal + 16, f"{target.link.text} {target.facts[0]}", "middle"),
        f'<path d="M{"L".join(f"{x} {y}" for x, y in places)}" stroke-width="2"/>',
    ]
    for point, (x, y) in zip(points, places, strict=True):
        marks.append(_mark(point, f'<circle cx="{x}" cy="{y}" r="4"/>', address))
    for place, edge, anchor in ((0, 0, "start"), (-1, width, "end"))[: len(points)]:
        marks.append(_label(edge, tall - 6, points[place].link.text, anchor))
        x, y = places[place]
        marks.append(_label(x + (8 if place else -8), y - 10, str(points[place].facts[0]), anchor))
    return _figure(section, width, tall, marks)


CHARTS = {"trend": trend, "bars": bars, "calendar": calendar}


def _figure(section: Section, width: int, height: int, marks: list[str]) -> str:
    return (
        f'<div class="ww-chart"><svg viewBox="0 0 {width} {height}" width="{width}" role="group" '
        f'aria-label="{escape(section.title)}">{"".join(marks)}</svg></div>'
    )


def _mark(item: Item, shape: str, address: Address) -> str:
    title = escape(f"{item.link.text}: {item.facts[0]}")
    return f'<a href="{address(item.link.url)}"><title>{title}</title>{shape}</a>'


def _label(x: float, y: float, text: str, anchor: str = "start") -> str:
    return f'<text x="{x:g}" y="{y:g}" text-anchor="{anchor}">{escape(text)}</text>'
