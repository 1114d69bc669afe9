"""Charts as inline SVG. Every mark is a link with a title, which is its text alternative."""

import math
from calendar import monthrange
from collections.abc import Callable
from datetime import date, timedelta
from html import escape

from whywiki.site.pages.page import Item, Section

Address = Callable[[str], str]

_MAX_LABEL_CELLS = 20


def bars(section: Section, address: Address, _: str) -> str:
    items = section.items
    most, width = max(item.amount for item in items), min(32, 420 // len(items))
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
    marks.append(_label((peak + 0.5) * width - 1, 12, str(most), "middle"))
    marks.append(_label(0, 88, f"{items[0].link.text} – {items[-1].link.text}"))
    return _figure(section, 420, 92, marks)


def calendar(section: Section, address: Address, _: str) -> str:
    """From the first active month to the last, with a column for each week."""
    by_day = {item.link.text: item for item in section.items}
    most = max(item.amount for item in section.items)
    first, last = date.fromisoformat(min(by_day)).replace(day=1), date.fromisoformat(max(by_day))
    last = last.replace(day=monthrange(last.year, last.month)[1])
    marks = []
    for number in range((last - first).days + 1):
        day = first + timedelta(number)
        x, y = (number + first.weekday()) // 7 * 14, 16 + day.weekday() * 14
        shape = f'<rect x="{x}" y="{y}" width="12" height="12" rx="2"'
        if item := by_day.get(str(day)):
            shade = 0.4 + 0.6 * math.sqrt(item.amount / most)
            marks.append(_mark(item, f'{shape} opacity="{shade:.2f}"/>', address))
        else:
            marks.append(f'{shape} class="ww-faint"/>')
        marks += [_label(x, 11, f"{day.month:02}")] if day.day == 1 else []
    return _figure(section, x + 14, 116, marks)


def neighbours(section: Section, address: Address, centre: str) -> str:
    """The topic in the middle. The more records it shares with another, the thicker their line."""
    items = section.items
    most, rows = max(item.amount for item in items), (len(items) + 1) // 2
    middle = 15 * rows + 14
    marks = []
    for place, item in enumerate(items):
        side, y = (-1, 1)[place % 2], 29 + 30 * (place // 2)
        x = 210 + side * 68
        curve = f"M210 {middle}Q{210 + side * 30} {y} {x} {y}"
        marks.append(f'<path d="{curve}" stroke-width="{1 + 4 * item.amount / most:.1f}"/>')
        name = _label(
            x + side * 9, y + 4, _shortened(item.link.text), "start" if side > 0 else "end"
        )
        marks.append(_mark(item, f'<circle cx="{x}" cy="{y}" r="4"/>{name}', address))
    marks += [
        f'<circle cx="210" cy="{middle}" r="7"/>',
        _label(210, 11, _shortened(centre), "middle"),
    ]
    return _figure(section, 420, 30 * rows + 16, marks)


def trend(section: Section, address: Address, _: str) -> str:
    """A metric against its target. The items are days, oldest first, and then the target."""
    width, tall, margin = 560, 200, 28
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


CHARTS = {"trend": trend, "bars": bars, "calendar": calendar, "map": neighbours}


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


def _shortened(name: str) -> str:
    limit = _MAX_LABEL_CELLS if name.isascii() else _MAX_LABEL_CELLS // 2
    return name if len(name) <= limit else f"{name[: limit - 1]}…"
