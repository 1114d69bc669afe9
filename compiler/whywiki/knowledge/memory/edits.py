"""What each of the four moves writes. Nothing is deleted, and every edit carries its date."""

import re
import textwrap

from whywiki.knowledge.memory.editable_file import Edit, EditableFile
from whywiki.knowledge.memory.entry_spans import EntrySpan
from whywiki.knowledge.memory.moves import LABEL
from whywiki.knowledge.memory.outline import BOLD, Block, marker_end
from whywiki.knowledge.memory.stamps import read_dates, stamp
from whywiki.text.words import is_written_in_japanese

_TIME = re.compile(r"^\W{0,2}\d\d?:\d\d\b[*\])）]*\s*[-–—:：]?\s*")


def undistilled_from(note: EditableFile) -> int:
    """The line after a daily note's last mark. What an agent adds later is new again."""
    marks = (
        number
        for number, line in enumerate(note.lines, 1)
        if line.startswith(("(", "（")) and "distilled" in read_dates(line).stamps
    )
    return max(marks, default=0)


def mark_distilled(note: EditableFile, today: str) -> list[Edit]:
    end = len(note.lines)
    return [Edit(end, end, ["", stamp("distilled", today, note.text).strip()])]


def review(memory: EditableFile, passage: EntrySpan, today: str) -> list[Edit]:
    block = passage.block
    return [
        Edit(block.start, block.end, memory.stamped(block, stamp("reviewed", today, passage.text)))
    ]


def archive(draft: EditableFile, passage: EntrySpan, today: str) -> list[Edit]:
    """Move an entry to the end of its own file, where the same privacy marks cover it."""
    block, end = passage.block, len(draft.lines)
    opener: tuple[str, ...] = ()
    if draft.sections[-1][0] != "archive":
        opener = ("", "## アーカイブ" if draft.is_japanese else "## Archive")
    lines = draft.stamped(block, stamp("archived", today, passage.text))
    return [Edit(block.start, block.end, []), Edit(end, end, ["", *lines], opener)]


def words_of(note: EditableFile, passage: EntrySpan) -> list[str]:
    """A passage's Markdown, without its bullet, its time of day or a label such as `Lesson:`."""
    first, *rest = note.shown[passage.block.start : passage.block.end]
    words = LABEL.sub("", _TIME.sub("", first[marker_end(first) :]))
    return [words, *textwrap.dedent("\n".join(rest)).split("\n")[: len(rest)]]


def new_entry(words: list[str], day: str, today: str) -> list[str]:
    """Write words as a list item, dated by their daily note and linked to it."""
    lines = [f"- {day}: {words[0]}", *(f"  {line}" if line else "" for line in words[1:])]
    entry = EditableFile("", "\n".join(lines))
    added = stamp("added", today, words[0], f"[[memory/{day}]]")
    return entry.stamped(Block("item", 0, len(entry.lines)), added)


def promote(memory: EditableFile, entry: list[str], day: str) -> list[Edit]:
    section = next((h for kind, h in reversed(memory.sections) if kind == "lesson"), None)
    if not section:
        end = len(memory.lines)
        is_japanese = is_written_in_japanese(memory.text or entry[0])
        title = "## 教訓" if is_japanese else "## Lessons learned"
        return [Edit(end, end, entry, ("", title, ""))]
    last = next((p for p in reversed(memory.passages) if p.section is section), None)
    if not last:
        end = _end_of_heading(memory, section.start)
        return [Edit(end, end, entry, ("",))]
    opener: tuple[str, ...] = () if last.block.form == "item" else ("",)
    if last.parent is not section:
        opener = ("", _heading(last.parent.level, day), "")
    return [Edit(last.block.end, last.block.end, entry, opener)]


def _end_of_heading(memory: EditableFile, start: int) -> int:
    is_underlined = re.fullmatch(r"[-=]+\s*", "".join(memory.lines[start + 1 : start + 2]))
    return start + 2 if is_underlined else start + 1


def replace(
    memory: EditableFile, old: EntrySpan, entry: list[str], day: str, today: str
) -> list[Edit]:
    """Strike out and date the old belief where it stands, and put the new one after it."""
    block = old.block
    struck = memory.stamped(block, stamp("replaced", today, old.text), struck=True)
    if block.form == "heading":
        entry = ["", _heading(old.parent.level, day), "", *entry]
    elif block.form == "item":
        bullet = struck[0][: marker_end(struck[0])]
        indent = " " * len(bullet)
        entry = [bullet + entry[0][2:], *(indent + line[2:] if line else "" for line in entry[1:])]
    else:
        entry = ["", *entry]
    return [Edit(block.start, block.end, struck + entry)]


def _heading(level: int, title: str) -> str:
    return f"**{title}**" if level == BOLD else f"{'#' * level} {title}"
