"""What the owner of a memory file or a perspective would want to mend."""

from collections.abc import Iterator
from datetime import date

from whywiki.knowledge.memory.model import Flag, Memory, MemoryEntry
from whywiki.text.fitting import shortened

_QUOTED_CHARS = 40
_DIMENSIONS = {
    "models": "mental models",
    "expression": "expression DNA",
    "tensions": "internal tensions",
    "boundaries": "honesty boundaries",
    "heuristics": "decision heuristics",
}


def doubt(entry: MemoryEntry, today: date | None, review_days: int) -> str | None:
    """Return `undated` or `unreviewed`, if an entry is. An inventory states no belief to review."""
    if entry.status != "current" or entry.is_remark or entry.kind == "inventory":
        return None
    if not entry.reviewed:
        return "undated"
    is_old = today and (today - date.fromisoformat(entry.reviewed)).days > review_days
    return "unreviewed" if is_old else None


def flags(memory: Memory, today: date, review_days: int) -> list[Flag]:
    return [*_of_entries(memory, today, review_days), *_of_perspectives(memory)]


def _of_entries(memory: Memory, today: date, review_days: int) -> Iterator[Flag]:
    for entry in (entry for file in memory.files for entry in file.entries):
        if kind := doubt(entry, today, review_days):
            fault = f"was last reviewed on {entry.reviewed}" if entry.reviewed else "has no date"
            words = shortened(entry.text, _QUOTED_CHARS)
            message = f"“{words}” {fault}. If it still holds, `whywiki memory` stamps it."
            yield Flag(f"memory-{kind}", entry.path, entry.line, message)


def _of_perspectives(memory: Memory) -> Iterator[Flag]:
    for perspective in memory.perspectives:
        if missing := ", ".join(map(_DIMENSIONS.__getitem__, perspective.missing)):
            message = f"{perspective.title} lacks {missing}. Give each a heading."
            yield Flag("perspective-incomplete", perspective.path, 1, message)
        if (written := perspective.written) and written.is_stale:
            message = (
                f"The quick reference of {perspective.title} has the {written.state} "
                f"{written.had}, and the full text {written.has}. "
                f"`whywiki perspectives {perspective.name}` prints a fresh one."
            )
            yield Flag("quickref-stale", written.path, written.line, message)
    for row in (*memory.routes, *memory.councils):
        if row.unknown:
            message = f"No perspective is called {', '.join(row.unknown)}. Add it to one's aliases."
            yield Flag("perspective-unknown", row.path, row.line, message)
