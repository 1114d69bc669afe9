"""The index of everything that agents remember, and a page for each memory file."""

import re
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from itertools import groupby

from msgspec.structs import replace

from whywiki.knowledge.memory.flags import doubt
from whywiki.knowledge.memory.model import SECTIONS, Memory, MemoryEntry, MemoryFile
from whywiki.knowledge.present import without_slips
from whywiki.model import Record
from whywiki.site.pages.elements import Parts
from whywiki.site.pages.page import Fact, Item, Link, Page, Section
from whywiki.site.pages.perspective_pages import perspective_pages, perspectives_summary

_DAILY_NOTE = re.compile(r"(?:^|/)memory/\d{4}-\d\d-\d\d\.md$")
_LATEST_NOTES = 5


def memory_pages(
    parts: Parts,
    memory: Memory,
    load: Callable[[str], Record],
    review_days: int,
    learned: Sequence[Section],
) -> Iterator[Page]:
    """`learned` sums up the reflections. With nothing to show, there is no index either."""
    records = parts.graph.records
    today = parts.graph.present.day or _last_review(memory)
    files = [_FilePage(parts, file, today, review_days) for file in memory.files]
    notes = [r for r in records if "memory/" in r.path and _DAILY_NOTE.search(r.path)]
    sections = [
        parts.section("memory:file", "decisions", (file.summary() for file in files)),
        *learned,
        *perspectives_summary(parts, memory),
        parts.records("memory:daily", notes[:_LATEST_NOTES]),
    ]
    if (index := Page("memory/", parts.labels["memory"], [], sections)).sections:
        yield index
    yield from (file.page(load) for file in files)
    yield from perspective_pages(parts, memory)


def _last_review(memory: Memory) -> date | None:
    written = {entry.reviewed for file in memory.files for entry in file.entries}
    days = sorted(date.fromisoformat(day) for day in written if day)
    return max(without_slips(days), default=None)


class _FilePage:
    def __init__(self, parts: Parts, file: MemoryFile, today: date | None, days: int) -> None:
        self._labels, self._record = parts.labels, parts.graph.by_id[file.record_id]
        covers = parts.graph.hidden.covers
        shown = [entry for entry in file.entries if not covers(self._record, "", entry.text)]
        self._is_shown_whole = file.is_free_form and shown == file.entries
        self._file = file = replace(file, entries=shown)
        self._title = " · ".join(filter(None, (parts.labels["memory:file"], file.workspace)))
        self._doubts = {entry.line: doubt(entry, today, days) for entry in file.entries}

    def summary(self) -> Item:
        latest = next(iter(Memory([self._file]).current("checkpoint")), None)
        title = " · ".join(filter(None, (self._record.title, self._file.workspace)))
        link = Link(title, self._file.url)
        return Item(link, self._counts(), Link(latest.text, link.url) if latest else None)

    def page(self, load: Callable[[str], Record]) -> Page:
        file, labels = self._file, self._labels
        facts = [*self._counts(), Link(labels["memory:full"], self._record.url)]
        if self._is_shown_whole:
            doubted = [self._item(entry) for entry in file.entries if self._doubts[entry.line]]
            fold = Section("", labels["memory:to_review"], "quotes", doubted)
            sections = [Section("to-review", "", "quotes", [], [fold] if doubted else [])]
            return Page(file.url, self._title, facts, sections, introduction=load(file.record_id))
        sections = [
            self._section(
                kind, labels[f"memory:{kind}"], [e for e in file.entries if e.kind == kind]
            )
            for kind in SECTIONS
        ]
        others = groupby((e for e in file.entries if e.kind == "other"), lambda e: e.heading)
        for number, (heading, entries) in enumerate(others, 1):
            is_named = heading not in ("", self._record.title)
            title = heading if is_named else labels["memory:other"]
            sections.append(self._section(f"other-{number}", title, list(entries)))
        return Page(file.url, self._title, facts, [*sections, self._tags()])

    def _counts(self) -> list[Fact]:
        current = [e.kind for e in self._file.entries if e.status == "current" and not e.is_remark]
        counts = {kind: current.count(kind) for kind in SECTIONS}
        counts["to_review"] = sum(map(bool, self._doubts.values()))
        return [f"{self._labels[f'memory:{key}']} {n}" for key, n in counts.items() if n]

    def _section(self, key: str, title: str, entries: list[MemoryEntry]) -> Section:
        if key == "checkpoint":
            entries.sort(key=lambda entry: (entry.is_remark, entry.date or ""), reverse=True)
        return Section(key, title, "quotes", [self._item(entry) for entry in entries])

    def _item(self, entry: MemoryEntry) -> Item:
        labels = self._labels
        facts: list[Fact] = [entry.date] if entry.date else []
        if entry.status != "current":
            span = f"{entry.date or ''} → {entry.until}".strip() if entry.until else entry.date
            facts = [Link(labels[f"memory:{entry.status}"], "", "superseded"), span or ""]
        elif entry.reviewed != entry.date:
            facts.append(labels["memory:reviewed"].format(entry.reviewed))
        if kind := self._doubts[entry.line]:
            facts.append(Link(labels[f"memory:{kind}"], "", "proposed"))
        for tag in self._file.tags.get(entry.line, ()):
            facts.append(Link(tag.name, tag.url or f"{self._file.url}#tags", "accepted"))
        # Without its link, what no longer holds is shown faint.
        words = Link(entry.text, entry.url if entry.status == "current" else "")
        return Item(Link("", ""), facts, words)

    def _tags(self) -> Section:
        tags = {tag.name: tag for named in self._file.tags.values() for tag in named}
        rows = [Item(Link(t.name, t.url or ""), [t.commit, t.date]) for t in tags.values()]
        columns = [self._labels[f"memory:{key}"] for key in ("tag", "commit", "tagged")]
        return Section("tags", self._labels["memory:tags"], "table", rows, columns=columns)
