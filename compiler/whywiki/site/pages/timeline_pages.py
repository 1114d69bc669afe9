"""A summary of each period, and the calendar that leads to them."""

from collections import Counter
from collections.abc import Iterator
from datetime import date

from whywiki.knowledge.changelog.choosing import weightiest
from whywiki.knowledge.changelog.events import Event, Kind
from whywiki.knowledge.timeline import LEVELS, Period, periods
from whywiki.locales import Labels
from whywiki.site.pages.compose import Composer
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.learning_parts import period_tally
from whywiki.site.pages.page import Item, Link, Page, Section

UNDATED_URL = "timeline/undated/"
_UNFOLDED_RECORDS, _RISING_TOPICS, _TOPICS_OF_A_PART = 6, 6, 3
_LIMITS: dict[Kind, int] = {"decision": 4, "outcome": 4, "failure": 3, "lesson": 2, "why": 2}


def timeline_pages(composer: Composer) -> Iterator[Page]:
    """Yield the index, a page for each period, and the whole lists that have no project."""
    yield _index(composer)
    for level in LEVELS:
        found = periods(composer.graph.history, level)
        events = composer.graph.changelog.by_period(level)
        for period, earlier, later in zip(found, [*found[1:], None], [None, *found], strict=False):
            yield _summary(period, events[period.key], earlier, later, composer)
    yield from composer.project_lists.pages(of_projects=False)


def period_link(period: Period, labels: Labels) -> Link:
    key, level = period.key, period.level
    if level == "hours":
        text = f"{key[:10]} {key[11:]}:00–{int(key[11:]) + 6:02}:00"
    elif level == "week":
        text = labels["week"].format(date.fromisoformat(f"{key}-1"))
    elif level in ("quarter", "half"):
        months = {"quarter": 3, "half": 6}[level]
        last = int(key[-1]) * months
        text = labels["month_range"].format(key.replace("-", " "), last - months + 1, last)
    else:
        text = key
    return Link(text, period.url)


def _index(composer: Composer) -> Page:
    """Each month has its calendar, and a line for each project."""
    graph, labels = composer.graph, composer.labels
    events = graph.changelog.by_period("month")
    sections = []
    years = set()
    for half in periods(graph.history, "half"):
        year = half.key[:4]
        larger = [Item(period_link(p, labels)) for p in (half, *periods(half.visits, "quarter"))]
        sections.append(Section(f"y{year}", "" if year in years else year, "chips", larger))
        years.add(year)
        for month in periods(half.visits, "month"):
            days = [_day(day, labels) for day in periods(month.visits, "day")]
            key, columns = f"m{month.key}", labels["weekdays"].split()
            sections.append(Section(key, month.key, "calendar", days, [], columns, url=month.url))
            lines = composer.project_lists.summary(graph.changelog.grouped(events[month.key]))
            sections.append(Section("", "", "events", lines))
    facts = composer.extent(graph.records)
    if undated := sum(not record.date for record in graph.records):
        facts.append(Link(f"{labels['undated']} ({undated})", UNDATED_URL))
    return Page(
        "timeline/", labels["timeline"], facts, sections, composer.project_lists.links(None)
    )


def _day(day: Period, labels: Labels) -> Item:
    count = len(day.records)
    return Item(Link(day.key, day.url), [labels.count("record_count", count)], amount=count)


def _summary(
    period: Period,
    events: list[Event],
    earlier: Period | None,
    later: Period | None,
    composer: Composer,
) -> Page:
    graph, labels, records = composer.graph, composer.labels, period.records
    rank = LEVELS.index(period.level)
    above = [up for level in LEVELS[rank + 1 : rank + 3] for up in periods(period.visits, level)]
    below = periods(period.visits, LEVELS[rank - 1]) if rank else []
    before = Counter(dict(graph.topics_among(earlier.records if earlier else [])))
    risen = (Counter(dict(graph.topics_among(records))) - before).most_common(_RISING_TOPICS)
    sections = [
        *composer.project_lists.changelog(graph.changelog.grouped(events), _LIMITS, weightiest),
        composer.topics("rising", risen, sign="+"),
        composer.section("within", "list", [_brief(part, composer) for part in below]),
    ]
    if period.level in ("hours", "day"):
        sections.append(composer.fold(composer.records("records", records), _UNFOLDED_RECORDS))
    sections.append(composer.section("usage", "chips", _usage(period, labels)))
    pager = [
        Link(arrow.format(period_link(other, labels).text), other.url)
        for arrow, other in (("← {}", earlier), ("{} →", later))
        if other
    ]
    facts = [
        labels.count("record_count", len(records)),
        *period_tally(period, graph, labels),
        *(period_link(up, labels) for up in above),
    ]
    return Page(period.url, period_link(period, labels).text, facts, sections, pager)


def _usage(period: Period, labels: Labels) -> Iterator[Item]:
    if tokens := round(period.total("tokens_in", "tokens_out")):
        yield Item(Link(labels["tokens"].format(tokens), ""))
    if cost := period.total("cost_usd"):
        yield Item(Link(f"${cost:,.2f}", ""))


def _brief(period: Period, parts: Parts) -> Item:
    """A period in a list. Within a month, a week counts only the days that the two share."""
    records = period.records
    topics = [
        topic_link(topic) for topic, _ in parts.graph.topics_among(records)[:_TOPICS_OF_A_PART]
    ]
    count = parts.labels.count("record_count", len(records))
    return Item(period_link(period, parts.labels), [count, *topics])
