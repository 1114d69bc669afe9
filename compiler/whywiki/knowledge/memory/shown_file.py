"""A memory file or skill as the wiki may show it, tied to the lines of the file itself."""

from bisect import bisect
from collections import Counter, defaultdict
from functools import cached_property
from typing import Literal, TypedDict

from whywiki.knowledge.memory.entry_spans import EntrySpan, passages_of
from whywiki.knowledge.memory.model import SECTIONS, MemoryEntry
from whywiki.knowledge.memory.outline import BOLD, outline
from whywiki.model import Record
from whywiki.text.code import fences
from whywiki.text.headings import heading_anchor

_OPENING_CHARS = 8


class Where(TypedDict):
    path: str
    line: int
    url: str


class ShownFile:
    def __init__(self, record: Record, written: list[str]) -> None:
        """`written` are the file's lines, which only give the numbers: they are not masked."""
        self.record = record
        text = "\n\n".join(turn.text for turn in record.turns)
        self.lines = text.split("\n")
        for start, end in fences(text):
            if end > len(text):  # left open, it would turn the hard rules below it into code
                self.lines[text.count("\n", 0, start)] = ""
        self.root = outline(self.lines)
        self._numbers = _line_numbers(self.lines, written)
        self._anchors = [(0, "")]
        seen: Counter[str] = Counter()
        for heading in self.root.walk():
            is_title = heading.start == 0 and heading.level == 1
            if heading.level < BOLD and not is_title:
                name = heading_anchor(heading.title)
                seen[name] += 1
                anchor = f"#{name}--{seen[name]}" if seen[name] > 1 else f"#{name}"
                self._anchors.append((heading.start, anchor))

    def where(self, line: int) -> Where:
        _, anchor = self._anchors[bisect(self._anchors, line, key=lambda pair: pair[0]) - 1]
        record = self.record
        return {"path": record.shown_path, "line": self._numbers[line], "url": record.url + anchor}

    @cached_property
    def passages(self) -> list[EntrySpan]:
        return passages_of(self.root, self.lines)

    def entries(self) -> list[MemoryEntry]:
        return [entry_of(passage, self.where(passage.block.start)) for passage in self.passages]


def entry_of(passage: EntrySpan, where: Where) -> MemoryEntry:
    _, date, stamps = passage.dated
    status: Literal["current", "replaced", "archived"] = "current"
    if "replaced" in stamps:
        status = "replaced"
    elif passage.kind == "archive":
        status = "archived"
    return MemoryEntry(
        kind=passage.kind if passage.kind in SECTIONS else "other",
        heading=passage.section.title,
        text=passage.text,
        date=date,
        reviewed=max(date or "", stamps.get("added", ""), stamps.get("reviewed", "")) or None,
        status=status,
        until=stamps.get(status) or None,
        is_remark=passage.is_remark or passage.kind in ("routing", "council"),
        **where,
    )


def _line_numbers(shown: list[str], written: list[str]) -> list[int]:
    """Give each shown line its number in the file.

    Frontmatter and hidden spans are gone from `shown`. A masked line still opens as it did.
    """
    places = defaultdict(list)
    for number, line in enumerate(map(str.strip, written), 1):
        for key in {line, line[:_OPENING_CHARS]}:
            places[key].append(number)
    numbers, last = [], 0
    for line in map(str.strip, shown):
        if line:
            same = places.get(line) or places.get(line[:_OPENING_CHARS], [])
            at = bisect(same, last)
            last = same[at] if at < len(same) else min(last + 1, len(written))
        numbers.append(max(1, last))
    return numbers
