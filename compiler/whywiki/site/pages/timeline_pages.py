"""A summary of each period, and the calendar that leads to them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import date

from whywiki.knowledge.quotations.highlights import Highlights
from whywiki.knowledge.timeline import LEVELS, Period, periods
from whywiki.locales import Labels
from whywiki.site.pages.elements import Parts, topic_link
from whywiki.site.pages.learning_parts import period_tally
from whywiki.site.pages.page import Fact, Item, Link, Page, Section

UNDATED_URL = "timeline/undated/"
_UNFOLDED_RECORDS = 6


def timeline_pages(parts: Parts) -> Iterator[Page]:
    yield _index(parts)
    for level in LEVELS:
        found = periods(parts.graph.history, level)
        lines = parts.graph.highlights_by_period(level)
        for period, earlier, later in zip(found, [*found[1:], None], [None, *found], strict=False):
            yield _summary(period, lines(period.key), earlier, later, parts)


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


def calendar(days: list[Period], labels: Labels) -> list[Item]:
    counts = ((day, len(day.records)) for day in days)
    return [
        Item(Link(d.key, d.url), [labels.count("record_count", n)], amount=n) for d, n in counts
    ]


def _index(parts: Parts) -> Page:
    graph, labels = parts.graph, parts.labels
    years = defaultdict(list)
    for visit in graph.history:
        years[visit.moment[:4]].append(visit)
    sections = []
    for year, visits in years.items():
        days = calendar(periods(visits, "day"), labels)
        sections.append(Section(f"y{year}", year, "calendar", days))
        for half in periods(visits, "half"):
            larger = [half, *periods(half.visits, "quarter")]
            sections.append(
                Section("", "", "chips", [Item(period_link(p, labels)) for p in larger])
            )
            months = [_brief(month, parts) for month in periods(half.visits, "month")]
            sections.append(Section("", "", "cards", months))
    has_undated = any(not record.date for record in graph.records)
    pager = [Link(labels["undated"], UNDATED_URL)] if has_undated else []
    return Page("timeline/", labels["timeline"], parts.extent(graph.records), sections, pager)


def _summary(
    period: Period, lines: Highlights, earlier: Period | None, later: Period | None, parts: Parts
) -> Page:
    graph, labels, records = parts.graph, parts.labels, period.records
    rank = LEVELS.index(period.level)
    above = [up for level in LEVELS[rank + 1 : rank + 3] for up in periods(period.visits, level)]
    below = periods(period.visits, LEVELS[rank - 1]) if rank else []
    before = Counter(dict(graph.topics_among(earlier.records if earlier else [])))
    risen = (Counter(dict(graph.topics_among(records))) - before).most_common(6)
    room = 3 if period.level in ("hours", "day") else 4  # those list their records too
    sections = [
        parts.topics("rising", risen, sign="+"),
        decided := parts.decisions("decided", lines.decisions(room)),
        parts.quotes("why", [] if decided.items else lines.quotes("why", 3, filler=2)),
        parts.quotes("finished", lines.quotes("outcome", room, filler=2)),
        parts.quotes("failed", lines.quotes("failure", 2)),
        parts.quotes("learned", lines.quotes("lesson", 2)),
        parts.section("within", "list", [_brief(part, parts) for part in below]),
    ]
    if period.level in ("hours", "day"):
        listed = parts.records("records", records)
        listed.folds = [Section("", labels["more"], "list", listed.items[_UNFOLDED_RECORDS:])]
        del listed.items[_UNFOLDED_RECORDS:]
        sections.append(listed)
    pager = [
        Link(arrow.format(period_link(other, labels).text), other.url)
        for arrow, other in (("← {}", earlier), ("{} →", later))
        if other
    ]
    facts = [
        *_totals(period, labels),
        *period_tally(period, graph, labels),
        *(period_link(up, labels) for up in above),
    ]
    return Page(
        period.url, period_link(period, labels).text, facts, sections, pager, in_columns=True
    )


def _totals(period: Period, labels: Labels) -> Iterator[Fact]:
    yield labels.count("record_count", len(period.records))
    if tokens := round(period.total("tokens_in", "tokens_out")):
        yield labels["tokens"].format(tokens)
    if cost := period.total("cost_usd"):
        yield f"${cost:,.2f}"


def _brief(period: Period, parts: Parts) -> Item:
    """A period in a list. Within a month, a week counts only the days that the two share."""
    records = period.records
    topics = [topic_link(topic) for topic, _ in parts.graph.topics_among(records)[:3]]
    count = parts.labels.count("record_count", len(records))
    return Item(period_link(period, parts.labels), [count, *topics])
