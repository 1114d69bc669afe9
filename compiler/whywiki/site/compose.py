"""What each compiled page says."""

import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from itertools import chain

from whywiki.knowledge.graph import Graph
from whywiki.knowledge.names import slug
from whywiki.knowledge.quotes import Lens
from whywiki.knowledge.timeline import PERIOD_OF, Level, Period, periods
from whywiki.knowledge.topics import Topic
from whywiki.model import Record, Skip
from whywiki.site.decision_log import decision_pages
from whywiki.site.labels import Labels
from whywiki.site.page import Fact, Item, Link, Page, Section

RECORDS_PER_PAGE = 200
_LATELY = 30  # records
_LENSES: tuple[Lens, Lens] = ("why", "outcome")
_UNDATED_URL = "timeline/undated/"
SKIPPED_URL = "records/skipped/"


class Composer:
    def __init__(self, graph: Graph, labels: Labels) -> None:
        self.graph, self.labels = graph, labels
        self._by_kind = self._grouped(self._kind)
        self._by_source = self._grouped(self._source)
        self._facts = {
            record.id: [self._day(record), self._kind(record)] for record in graph.records
        }

    def pages(self) -> Iterator[Page]:
        """Every compiled page but the records' own."""
        labels, records = self.labels, self.graph.records
        yield from (self._home(), self._topic_index(), self._timeline(), self._record_index())
        yield from map(self._topic, self.graph.topics)
        yield from decision_pages(self.graph, labels)
        for level in PERIOD_OF:
            found = periods(records, level)
            yield from map(self._period, found, [*found[1:], None], [None, *found])
        everything = {Link(labels["all_records"], "records/all/"): records}
        undated = {Link(labels["undated"], _UNDATED_URL): [r for r in records if not r.date]}
        for lists in (everything, undated, self._by_kind, self._by_source):
            for link, members in lists.items():
                yield from self._list_pages(link, members)

    def record(self, record: Record) -> Page:
        """What surrounds a record's turns. The first section goes above them."""
        graph, labels = self.graph, self.labels
        parent = graph.by_id.get(record.parent_id or "")
        facts: list[Fact] = [self._day(record), self._kind(record)]
        facts += [self._source(record)] if record.source else []
        topics = [Item(Link(topic.name, topic.url)) for topic in graph.topics_of[record.id]]
        sections = [
            Section("topics", labels["topics"], "chips", topics),
            self._records("parent", [parent] if parent else []),
            self._records("children", graph.children.get(record.id, [])),
            self._records("backlinks", graph.backlinks.get(record.id, [])),
        ]
        return Page(record.url, record.title, [*facts, labels.rule(record.rule)], sections)

    def skipped(self, skips: Sequence[Skip]) -> Page:
        by_reason = defaultdict(list)
        for skip in sorted(skips, key=lambda skip: not skip.broken):
            by_reason[skip.reason].append(Item(Link(skip.path, "")))
        sections = [
            Section(f"reason-{number}", reason, "list", items)
            for number, (reason, items) in enumerate(by_reason.items())
        ]
        return Page(SKIPPED_URL, self.labels["skipped"], [self.labels["skipped_note"]], sections)

    def _home(self) -> Page:
        graph, labels = self.graph, self.labels
        recent = graph.records[:_LATELY]
        facts = [*self._extent(graph.records), labels.count("topic_count", len(graph.topics))]
        sections = [
            self._topics("active_topics", recent, 12),
            *(self._quotes(f"lately_{lens}", recent[:15], lens, 4) for lens in _LENSES),
            self._records("latest", recent[:8]),
        ]
        return Page("", labels["home"], facts, sections, notice=None if recent else labels["empty"])

    def _topic_index(self) -> Page:
        topics, labels = self.graph.topics, self.labels
        cards = []
        for topic in topics[:12]:
            members = self._members(topic)
            cited = chain(*(self.graph.highlights(members, lens, 1, topic) for lens in _LENSES))
            quote = next((Link(q.text, f"{r.url}#{q.anchor}") for r, q in cited), None)
            cards.append(Item(Link(topic.name, topic.url), [*self._extent(members)], quote))
        chips = [
            Item(Link(topic.name, topic.url), [str(len(topic.record_ids))])
            for topic in sorted(topics, key=lambda topic: topic.key)
        ]
        sections = [
            Section("largest", labels["largest_topics"], "cards", cards),
            Section("all", labels["all_topics"], "chips", chips if len(chips) > len(cards) else []),
        ]
        facts: list[Fact] = [labels.count("topic_count", len(topics))]
        notice = None if topics else labels["no_topics"]
        return Page("topics/", labels["topics"], facts, sections, notice=notice)

    def _topic(self, topic: Topic) -> Page:
        members = self._members(topic)
        related = self._topics("related", members, 11, minimum=2)
        related.items = [item for item in related.items if item.link.url != topic.url]
        sections = [self._quotes(lens, members, lens, 10, topic) for lens in _LENSES]
        sections += [related, self._records("records", members)]
        return Page(topic.url, topic.name, [*self._extent(members)], sections)

    def _timeline(self) -> Page:
        years = defaultdict(list)
        for month in periods(self.graph.records, "month"):
            years[month.key[:4]].append(self._period_item(month))
        sections = [Section(f"y{year}", year, "cards", items) for year, items in years.items()]
        has_undated = any(not record.date for record in self.graph.records)
        pager = [Link(self.labels["undated"], _UNDATED_URL)] if has_undated else []
        facts: list[Fact] = [*self._extent(self.graph.records)]
        return Page("timeline/", self.labels["timeline"], facts, sections, pager)

    def _period(self, period: Period, earlier: Period | None, later: Period | None) -> Page:
        labels, records = self.labels, period.records
        levels = list(PERIOD_OF)
        rank = levels.index(period.level)
        facts: list[Fact] = [labels.count("record_count", len(records))]
        for level in levels[rank + 1 :]:
            facts += [self._period_link(above) for above in periods(records, level)]
        limit = 10 if period.level == "day" else 5
        sections = [self._topics("topics", records, 10)]
        sections += [self._quotes(lens, records, lens, limit) for lens in _LENSES]
        if period.level == "day":
            sections.append(self._records("records", records))
        else:
            below: Level = levels[rank - 1]
            items = [self._period_item(part) for part in periods(records, below)]
            sections.append(Section(f"{below}s", labels[f"{below}s"], "list", items))
        pager = [
            Link(arrow.format(self._period_link(other).text), other.url)
            for arrow, other in (("← {}", earlier), ("{} →", later))
            if other
        ]
        return Page(period.url, self._period_link(period).text, facts, sections, pager)

    def _record_index(self) -> Page:
        labels, records = self.labels, self.graph.records
        sections = [
            Section(key, labels[key], "chips", [Item(k, [str(len(v))]) for k, v in lists.items()])
            for key, lists in (("by_kind", self._by_kind), ("by_source", self._by_source))
        ]
        sections.append(self._records("latest", records[:30]))
        pager = [Link(labels["all_records"], "records/all/")] if records else []
        return Page("records/", labels["records"], [*self._extent(records)], sections, pager)

    def _list_pages(self, link: Link, records: list[Record]) -> Iterator[Page]:
        starts = range(0, len(records), RECORDS_PER_PAGE)
        pager = [
            Link(str(number), link.url if number == 1 else f"{link.url[:-1]}_{number}/")
            for number in range(1, len(starts) + 1)
        ]
        for start, own in zip(starts, pager, strict=True):
            facts: list[Fact] = [*self._extent(records)]
            facts += [self.labels["page"].format(own.text)] if start else []
            section = self._records("records", records[start : start + RECORDS_PER_PAGE])
            yield Page(own.url, link.text, facts, [section], pager if len(pager) > 1 else [])

    def _quotes(
        self, key: str, records: list[Record], lens: Lens, limit: int, topic: Topic | None = None
    ) -> Section:
        items = [
            Item(Link(r.title, r.url), self._facts[r.id], Link(q.text, f"{r.url}#{q.anchor}"))
            for r, q in self.graph.highlights(records, lens, limit, topic)
        ]
        return Section(key, self.labels[key], "quotes", items)

    def _records(self, key: str, records: Sequence[Record]) -> Section:
        items = [Item(Link(record.title, record.url), self._facts[record.id]) for record in records]
        return Section(key, self.labels[key], "list", items)

    def _topics(self, key: str, records: list[Record], limit: int, minimum: int = 1) -> Section:
        items = [
            Item(Link(topic.name, topic.url), [str(count)])
            for topic, count in self.graph.topics_among(records)[:limit]
            if count >= minimum
        ]
        return Section(key, self.labels[key], "chips", items)

    def _period_item(self, period: Period) -> Item:
        topics = [Link(t.name, t.url) for t, _ in self.graph.topics_among(period.records)[:4]]
        count = self.labels.count("record_count", len(period.records))
        return Item(self._period_link(period), [count, *topics])

    def _period_link(self, period: Period) -> Link:
        if period.level == "week":
            monday = date.fromisoformat(f"{period.key}-1")
            return Link(self.labels["week"].format(monday), period.url)
        return Link(period.key, period.url)

    def _extent(self, records: list[Record]) -> Iterator[str]:
        yield self.labels.count("record_count", len(records))
        if days := [record.date for record in records if record.date]:
            first, last = min(days), max(days)
            yield first if first == last else self.labels["span"].format(first, last)

    def _members(self, topic: Topic) -> list[Record]:
        return [self.graph.by_id[record_id] for record_id in topic.record_ids]

    def _day(self, record: Record) -> Link:
        return Link(record.date or self.labels["undated"], f"timeline/{record.date or 'undated'}/")

    def _kind(self, record: Record) -> Link:
        return Link(self.labels.kind(record.kind), f"kinds/{_folder(record.kind)}/", record.kind)

    def _source(self, record: Record) -> Link:
        name = record.source or self.labels["no_source"]
        return Link(name, f"sources/{_folder(record.source or 'none')}/")

    def _grouped(self, link_of: Callable[[Record], Link]) -> dict[Link, list[Record]]:
        """Largest first. Names that differ only in case or spacing share a page."""
        groups: dict[str, tuple[Link, list[Record]]] = {}
        for record in self.graph.records:
            link = link_of(record)
            groups.setdefault(link.url, (link, []))[1].append(record)
        return dict(sorted(groups.values(), key=lambda group: -len(group[1])))


@cache
def _folder(name: str) -> str:
    return slug(name) or f"{zlib.crc32(name.encode()):x}"
