"""Finding the five dimensions of a perspective, and the points that each makes."""

import re
from collections.abc import Sequence

from whywiki.knowledge.memory.entry_spans import text_of, with_their_code
from whywiki.knowledge.memory.model import Dimension, Point
from whywiki.knowledge.memory.outline import (
    BOLD,
    SEPARATOR,
    Block,
    OutlineHeading,
    marker_end,
    plain,
)
from whywiki.knowledge.memory.shown_file import ShownFile
from whywiki.text.cues import Cue

# What a dimension is called, then words that mean it only in a file known to be a perspective.
_NAMES = {
    key: (Cue(f"perspectives.{key}"), Cue(f"perspectives.{key}_loosely"))
    for key in ("models", "expression", "tensions", "boundaries", "heuristics")
}
_NUMBERING = re.compile(
    r"^(?:[^\W\d]{0,10} ?\d+ ?(?:[:：、)）]|\.(?!\d))|[^\W\d]{2}[一二三四五六七八九十][:：]"
    r"|[❌✅])\s*"
)
_GIST = Cue("perspectives.gist", r"{}[:：]\s*")
_EXAMPLE = Cue("perspectives.example", '{}|["“].{15,500}["”]')
_LIMIT = Cue("perspectives.limit")
_PLACEHOLDER = Cue("perspectives.placeholder", r"\W*+{}?\W*")


def dimensions_of(document: ShownFile, *, is_perspective: bool) -> dict[str, Dimension]:
    """Find the dimensions that say something. A heading over nothing, or a to-do, is none."""
    found = {}
    for key, names in _NAMES.items():
        for name in names if is_perspective else names[:1]:
            if key not in found and (dimension := part_called(name, document)):
                found[key] = dimension
    return found


def part_called(name: Cue, document: ShownFile) -> Dimension | None:
    """The outermost heading with this name, or else a line that opens with it in bold."""
    lines = document.lines
    headings = list(document.root.walk())
    for heading in sorted(headings, key=lambda heading: heading.level):
        is_title = heading.level == 1 and document.root.children == [heading]
        if not is_title and name.search(heading.title) and (points := _points(heading, lines)):
            return Dimension(points=points, **document.where(heading.start))
    for block in (block for heading in (document.root, *headings) for block in heading.blocks):
        line = lines[block.start]
        if line.startswith("**", marker_end(line)):
            point = _listed(block, lines)
            if name.match(point.name) and not _PLACEHOLDER.fullmatch(point.gist):
                point.name, point.gist = point.gist, ""
                return Dimension(points=[point], **document.where(block.start))
    return None


def _points(heading: OutlineHeading, lines: Sequence[str]) -> list[Point]:
    blocks = list(with_their_code(heading.blocks))
    listed = [block for block in blocks if block.form != "paragraph"]
    has_only_prose = not listed and not heading.children
    points = [_listed(block, lines) for block in (blocks if has_only_prose else listed)]
    for child in heading.children:
        if not (listed and child.level == BOLD):
            points.append(_headed(child, lines))
    return [point for point in points if not _PLACEHOLDER.fullmatch(point.name)]


def _headed(heading: OutlineHeading, lines: Sequence[str]) -> Point:
    blocks = (block for part in (heading, *heading.walk()) for block in part.blocks)
    texts = [text_of(block, lines) for block in blocks if not lines[block.start].startswith(">")]
    stated = (text[label.end() :] for text in texts if (label := _GIST.match(text)))
    gist = next(stated, texts[0] if texts else "")
    return _point(heading.title, gist, plain(lines[heading.start : heading.end]))


def _listed(block: Block, lines: Sequence[str]) -> Point:
    text, line = text_of(block, lines), lines[block.start]
    cells = [cell for cell in block.cells if not cell.isdigit()]
    if cells:
        return _point(cells[0], SEPARATOR.join(cells[1:]), text)
    bold = re.match(r"\W{0,3}?\*\*(.+?)\*\*", line[marker_end(line) :])
    name = plain([bold[1]]) if bold else text
    gist = text[text.find(name) + len(name) :].lstrip(" :：。.—–-·")
    return _point(name.rstrip(":：.。") if bold else name, gist, text)


def _point(name: str, gist: str, whole: str) -> Point:
    name = _NUMBERING.sub("", name) or name
    return Point(name, gist, bool(_EXAMPLE.search(whole)), bool(_LIMIT.search(whole)))
