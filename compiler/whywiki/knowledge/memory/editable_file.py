"""A user's own file, and edits to it that leave every other byte as it is."""

import difflib
import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from whywiki.knowledge.memory.entry_spans import EntrySpan, passages_of
from whywiki.knowledge.memory.outline import Block, OutlineHeading, by_line, marker_end, outline
from whywiki.knowledge.memory.sections import sections_of
from whywiki.model import Turn
from whywiki.text.words import is_written_in_japanese
from whywiki.vault.frontmatter import read_block
from whywiki.vault.privacy.hidden import cut_hidden

_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HUNK = re.compile(r"(?<=[-+])\d+")
_BOM = "\ufeff"
_CONTEXT = 2


class Edit(NamedTuple):
    """Puts `lines` in place of those from `start` up to `end`."""

    start: int
    end: int
    lines: Sequence[str]
    opener: tuple[str, ...] = ()  # such as a heading: written once, however many edits need it


class EditableFile:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.text = path, text
        self._ended = _LINE.findall(text.removeprefix(_BOM))
        self.lines: list[str] = [line.rstrip("\r\n") for line in self._ended]
        self._newline = (self._ended[0][len(self.lines[0]) :] if self.lines else "") or "\n"

    @cached_property
    def shown(self) -> list[str]:
        """The lines, blank where they are frontmatter or hidden: such words are never copied."""
        text = "".join(f"{line}\n" for line in self.lines)
        head = text.count("\n", 0, read_block(text).body)
        visible = {line.strip() for line in _visible("\n".join(self.lines[head:])).split("\n")}
        lines = (line if line.strip() in visible else _visible(line) for line in self.lines[head:])
        return [""] * head + [line if line.strip() in visible else "" for line in lines]

    @cached_property
    def passages(self) -> list[EntrySpan]:
        return passages_of(self._root, self.shown)

    @cached_property
    def jottings(self) -> list[EntrySpan]:
        """The passages of a daily note, where each plain line stands alone as a bullet does."""
        root = outline(self.shown)
        for heading in (root, *root.walk()):
            heading.blocks = [part for b in heading.blocks for part in by_line(b, self.shown)]
        return passages_of(root, self.shown)

    @cached_property
    def _root(self) -> OutlineHeading:
        return outline(self.shown)

    @cached_property
    def sections(self) -> list[tuple[str, OutlineHeading]]:
        return sections_of(self._root)

    @cached_property
    def is_japanese(self) -> bool:
        return is_written_in_japanese(self.text)

    def is_in_plain_sight(self, block: Block) -> bool:
        return self.lines[block.start : block.end] == self.shown[block.start : block.end]

    def stamped(self, block: Block, stamp: str, *, struck: bool = False) -> list[str]:
        """The block's lines, with the stamp after its opening sentence or heading."""
        lines = self.lines[block.start : block.end]
        first, last = marker_end(lines[0]), 0
        while block.form != "heading" and last + 1 < len(lines) and _runs_on(lines[last + 1]):
            last += 1
        end = len(lines[last].rstrip())
        if block.form == "row":
            end = len(lines[0].rstrip().removesuffix("|").rstrip())
        mark = "~~" if struck else ""
        lines[last] = f"{lines[last][:end]}{mark}{stamp}{lines[last][end:]}"
        lines[0] = f"{lines[0][:first]}{mark}{lines[0][first:]}"
        return lines

    def edited(self, edits: Iterable[Edit]) -> str:
        lines = self._apply(edits, 0, len(self.lines))
        mark = _BOM if self.text.startswith(_BOM) else ""
        return mark + "".join(lines)

    def diff(self, edits: Sequence[Edit]) -> str:
        """Return a unified diff. Only the lines around the edits are compared, for speed."""
        start = max(0, min(edit.start for edit in edits) - _CONTEXT)
        end = max(edit.end for edit in edits) + _CONTEXT
        new = [line.rstrip("\r\n") for line in self._apply(edits, start, end)]
        lines = difflib.unified_diff(
            self.lines[start:end], new, self.path, self.path, n=_CONTEXT, lineterm=""
        )
        return "\n".join(
            _HUNK.sub(lambda n: str(int(n[0]) + start), line) if line[:2] == "@@" else line
            for line in lines
        )

    def _apply(self, edits: Iterable[Edit], position: int, end: int) -> list[str]:
        lines: list[str] = []
        opened = set()
        for edit in sorted(edits, key=lambda edit: edit[:2]):
            lines += self._ended[position : edit.start]
            if lines and not lines[-1].endswith(("\r", "\n")):
                lines[-1] += self._newline
            opener = () if (edit.start, edit.opener) in opened else edit.opener
            opened.add((edit.start, edit.opener))
            new = [*opener, *edit.lines]
            if new[:1] == [""] and not (lines and lines[-1].strip()):
                del new[0]  # there is a blank line already
            old = zip(
                self._ended[edit.start : edit.end], self.lines[edit.start : edit.end], strict=True
            )
            ends = [ended[len(line) :] for ended, line in old]
            ends = [self._newline] * (len(new) - len(ends)) + ends
            lines += map(str.__add__, new, ends)
            position = edit.end
        return lines + self._ended[position:end]


def _visible(text: str) -> str:
    turn = Turn("note", text)
    cut_hidden([turn])
    return turn.text


def _runs_on(line: str) -> bool:
    words = line.lstrip(" \t>")
    return bool(words) and not marker_end(words) and not words.startswith(("```", "~~~", "|"))
