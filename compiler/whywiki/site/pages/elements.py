"""The links, lines and sections that compiled pages are made of."""

import zlib
from collections.abc import Iterable, Sequence
from functools import cache

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.topics.discovery import Topic
from whywiki.knowledge.topics.names import slug
from whywiki.locales import Labels
from whywiki.model import Record
from whywiki.site.pages.decision_page import decision_item
from whywiki.site.pages.page import Fact, Item, Link, Section, Style


class Parts:
    def __init__(self, graph: Graph, labels: Labels) -> None:
        self.graph, self.labels = graph, labels
        self._items = {record.id: self._item(record) for record in graph.records}

    def _item(self, record: Record) -> Item:
        project = self.project_records(record)
        facts: list[Fact] = [project.text] if project else []
        facts += [self.day(record.date), self.kind(record)]
        return Item(Link(record.title, record.url), facts)

    def day(self, day: str | None) -> Link:
        return Link(day or self.labels["undated"], f"timeline/{day or 'undated'}/")

    def kind(self, record: Record) -> Link:
        return Link(self.labels.kind(record.kind), f"kinds/{_folder(record.kind)}/", record.kind)

    def source(self, record: Record) -> Link:
        name = record.source or self.labels["no_source"]
        return Link(name, f"sources/{_folder(record.source or 'none')}/")

    def project_records(self, record: Record) -> Link | None:
        """Link to the list of the records of this one's project, if it has one."""
        name = (record.value("project") or "").strip("[]")
        return Link(name, f"records/project-{_folder(name)}/") if name else None

    def extent(self, records: Sequence[Record]) -> list[Fact]:
        facts: list[Fact] = [self.labels.count("record_count", len(records))]
        return facts + self.span([record.date for record in records if record.date])

    def span(self, days: Sequence[str]) -> list[Fact]:
        """Name the first and the last of these days, if there are any."""
        if not days:
            return []
        first, last = min(days), max(days)
        return [first if first == last else self.labels["span"].format(first, last)]

    def fold(self, section: Section, shown: int) -> Section:
        """Put all but a section's first items into a fold."""
        if rest := section.items[shown:]:
            title = self.labels["folded_rest"].format(shown, len(section.items))
            section.folds = [Section("", title, section.style, rest)]
            section.items = section.items[:shown]
        return section

    def section(self, key: str, style: Style, items: Iterable[Item]) -> Section:
        return Section(key, self.labels[key], style, list(items))

    def decisions(self, key: str, decisions: Iterable[Decision]) -> Section:
        return self.section(key, "decisions", (decision_item(d, self.labels) for d in decisions))

    def records(self, key: str, records: Iterable[Record]) -> Section:
        return self.section(key, "list", [self._items[record.id] for record in records])

    def topics(self, key: str, counted: Iterable[tuple[Topic, int]], sign: str = "") -> Section:
        items = (Item(topic_link(topic), [f"{sign}{n}"], amount=n) for topic, n in counted)
        return self.section(key, "chips", items)


def topic_link(topic: Topic) -> Link:
    return Link(topic.name, topic.url)


@cache
def _folder(name: str) -> str:
    return slug(name) or f"{zlib.crc32(name.encode()):x}"
