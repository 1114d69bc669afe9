"""Obsidian's syntax that the Markdown parser leaves undone: block ids and folding callouts."""

import re
from collections.abc import Iterator
from itertools import takewhile
from textwrap import dedent

from whywiki.text.code import fences

_ID = r"\^[A-Za-z0-9-]+"
_ID_ENDING_LINE = re.compile(rf"(?:(?<!\S)|(?<=\]\]))({_ID})[ \t]*$")
_ID_IN_HTML = re.compile(rf"(?<=[\s>])({_ID})(?=</p>|</li>|\n<[uo]l)")
_ID_AS_ROW = re.compile(rf"<tr>\n<td[^>]*>({_ID})</td>\n(?:<td[^>]*></td>\n)*</tr>\n")
_LIST_ITEM = re.compile(r"[ \t]*(?:[-*+]|\d{1,9}[.)])[ \t]")
_HEADING = re.compile(r"#{1,6} ")
_MAX_NESTED_LINES = 200
_CALLOUT_PART = re.compile(
    r'<div (class="callout"[^>]*) data-callout-fold="(collapsed|expanded)">\n'
    r'<div class="callout-title">(.*?)</div>|<div\b|</div>',
    re.S,
)


def blocks_by_id(text: str) -> Iterator[tuple[str, str]]:
    """Yield each `^id` of a note with the Markdown that it names."""
    lines = list(_lines(text)) if "^" in text else []
    start = 0  # of the block that is being read
    item = None  # where its latest list item starts
    for number, line in enumerate(lines):
        found = None if "\n" in line else _ID_ENDING_LINE.search(line)
        if found and line.strip() == found[1]:  # on its own line, it names the block above
            yield found[1].lower(), "\n".join(lines[start:number])
            start = number + 1
            continue
        above = lines[number - 1]
        if line.strip() and number and (not above.strip() or _HEADING.match(above)):
            start, item = number, None
        if _LIST_ITEM.match(line):
            item = number
        if found and item is None:
            yield found[1].lower(), "\n".join(lines[start : number + 1])
            start = number + 1
        elif found and item is not None:
            block = lines[item : number + 1] + _nested(lines, item, number + 1)
            yield found[1].lower(), dedent("\n".join(block))
            item = None


def _lines(text: str) -> Iterator[str]:
    """A fenced block counts as one line."""
    position = 0
    for start, end in fences(text):
        yield from text[position:start].split("\n")[:-1]
        yield text[start:end]
        position = end + 1
    yield from text[position:].split("\n")


def _nested(lines: list[str], item: int, first: int) -> list[str]:
    """The lines from `first` on that are indented under a list item."""
    depth = _indent(lines[item])
    following = lines[first : first + _MAX_NESTED_LINES]
    return list(takewhile(lambda line: _indent(line) > depth, following))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def with_block_anchors(html: str, prefix: str) -> str:
    """Turn each `^id` into an anchor that shows nothing."""
    html = _ID_AS_ROW.sub(lambda row: f'<tr id="{prefix}{row[1].lower()}"></tr>\n', html)
    return _ID_IN_HTML.sub(lambda found: f'<span id="{prefix}{found[1].lower()}"></span>', html)


def with_folding_callouts(html: str) -> str:
    """Make `[!note]-` a closed fold, and `[!note]+` an open one."""
    closers: list[str] = []

    def rewritten(part: re.Match[str]) -> str:
        if part[0] == "</div>":
            return closers.pop()
        if not part[1]:
            closers.append("</div>")
            return part[0]
        closers.append("</details>")
        state = " open" if part[2] == "expanded" else ""
        return f'<details {part[1]}{state}><summary class="callout-title">{part[3]}</summary>'

    return _CALLOUT_PART.sub(rewritten, html)
