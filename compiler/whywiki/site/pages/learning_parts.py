"""The badges, citations and paging that the playbook, the ledger and the timeline share."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from whywiki.knowledge.graph import Graph
from whywiki.knowledge.learning.news import News
from whywiki.knowledge.learning.tally import total
from whywiki.knowledge.timeline import Period
from whywiki.locales import Labels
from whywiki.site.pages.page import Fact, Link, Page, shortened
from whywiki.vault.reflections.model import VERDICTS, Reflection

_QUOTED_CHARS = 400
_CITED = 6  # the first, and the latest
_PER_LATER_PAGE = 200
# Badges borrow the colours of the decisions' statuses.
_COLOURS = {
    "accepted": ("good", "continue"),
    "rejected": ("bad", "failed", "withdraw"),
    "label": ("held", "refuted"),
    "proposed": ("undecided", "unproven", "not_measured"),
}


def badge(key: str, labels: Labels, news: News | None = None) -> Link:
    """A label as a badge. A verdict has no colour, unless it is proved to be good or bad news."""
    name = news or key.partition(":")[2]
    colour = next((colour for colour, names in _COLOURS.items() if name in names), "superseded")
    return Link(labels[key], "", colour)


def quoted(text: str, entry: Reflection) -> Link:
    return Link(shortened(" ".join(text.split()), _QUOTED_CHARS), entry.url)


def cited(entry: Reflection, labels: Labels) -> Link:
    return Link(f"{entry.day or labels['undated']} {entry.task_id[:20]}".strip(), entry.url)


def citations(entries: Sequence[Reflection], labels: Labels) -> list[Fact]:
    links: list[Fact] = [
        cited(entry, labels) for entry in (*entries[:1], *entries[1:][1 - _CITED :])
    ]
    return links if len(entries) <= _CITED else [links[0], "…", *links[1:]]


def period_tally(period: Period, graph: Graph, labels: Labels) -> list[Fact]:
    """How many reflections a period has, their verdicts and their cost. Nothing if it has none."""
    found = (graph.gists[visit.record.id].tallies.get(visit.moment) for visit in period.visits)
    tally = total(filter(None, found))
    counts = [labels[f"tally:{v}"].format(getattr(tally, v)) for v in VERDICTS if getattr(tally, v)]
    counts += [f"${tally.cost_usd:,.2f}"] if tally.cost_usd else []
    count = labels.count("reflection_count", tally.count)
    return [f"{count} ({', '.join(counts)})" if counts else count] if tally.count else []


def paged(page: Page, first: int, labels: Labels) -> Iterator[Page]:
    """The first page has `first` items of each section, and the rest follow."""
    longest = max((len(section.items) for section in page.sections), default=0)
    starts = [0, *range(first, longest, _PER_LATER_PAGE)]
    urls = [page.url, *(f"{page.url[:-1]}_{n}/" for n in range(2, len(starts) + 1))]
    for number, (start, end) in enumerate(zip(starts, [*starts[1:], longest], strict=True)):
        sections = [replace(s, items=s.items[start:end]) for s in page.sections]
        pager = [Link(labels["newer"], urls[number - 1])] if number else []
        pager += [Link(labels["older"], url) for url in urls[number + 1 : number + 2]]
        facts = [*page.facts, labels["page"].format(number + 1)] if number else page.facts
        yield Page(urls[number], page.title, facts, sections, pager)
