"""What the pages of topics and of projects have in common."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from whywiki.knowledge.timeline import Level, period_of
from whywiki.knowledge.topics.discovery import Topic
from whywiki.model import Record
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.page import Item, Link, Page, Section

_MAX_BARS = 40


def moved_page(url: str, name: str, topic: Topic, parts: Parts) -> Page:
    """Lead from the address of a renamed project, or of a merged topic, to its present page."""
    card = Item(topic_link(topic), parts.extent(parts.graph.members(topic)))
    return Page(url, f"{name} → {topic.name}", sections=[Section("", "", "cards", [card])])


def activity(members: list[Record], parts: Parts) -> Section:
    """Chart when these records were written."""
    return parts.section("history", "bars", _bars(members, parts))


def _bars(members: list[Record], parts: Parts) -> Iterator[Item]:
    """Records per period, with the quiet periods too, at the finest level that fits."""
    days = [visit.moment[:10] for record in members for visit in parts.graph.visits[record.id]]
    if len(set(days)) < 2:
        return
    first, last = date.fromisoformat(min(days)), date.fromisoformat(max(days))
    sizes: dict[Level, int] = {"day": 1, "week": 7, "month": 28, "quarter": 89, "half": 181}
    fitting = [level for level, size in sizes.items() if (last - first).days <= size * _MAX_BARS]
    level: Level = fitting[0] if fitting else "half"
    steps = [first + timedelta(n) for n in range(0, (last - first).days, sizes[level])] + [last]
    counts = Counter(
        key
        for record in members
        for key in {period_of(visit.moment, level) for visit in parts.graph.visits[record.id]}
    )
    for key in list(dict.fromkeys(period_of(str(step), level) for step in steps))[-2 * _MAX_BARS :]:
        link = Link(str(key), f"timeline/{key}/" if counts[key] else "")
        yield Item(link, [parts.labels.count("record_count", counts[key])], amount=counts[key])


def sources(members: list[Record], parts: Parts) -> Section:
    """List the records, folded by kind."""
    by_kind = defaultdict(list)
    for record in members:
        by_kind[record.kind].append(record)
    section = parts.section("sources", "list", [])
    section.folds = [
        Section("", parts.labels.kind(kind), "list", parts.records("records", records).items)
        for kind, records in sorted(by_kind.items())
    ]
    return section
