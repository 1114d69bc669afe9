"""A Markdown text as a tree of headings and their blocks, with the lines that each covers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise
from typing import TYPE_CHECKING, Literal, NamedTuple

from whywiki.text.markup import unmarked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BOLD = 7  # the level of a bold line that stands for a heading
SEPARATOR = " · "
_MARKER = re.compile(r"[\s>]*(?:(?:#{1,6}|[-*+]|\d+[.)])\s+|[・•] ?)?")

Form = Literal["item", "paragraph", "row", "code", "heading"]

_FORMS: dict[str, Form] = {
    "list_item_open": "item",
    "paragraph_open": "paragraph",
    "blockquote_open": "paragraph",
    "fence": "code",
    "code_block": "code",
}
# What people type for a heading or a bullet; and nesting so deep that the parser would give up.
_REPAIRS = (
    (re.compile(r"^#{2,6}(?=[^#\s])", re.M), r"\g<0> "),
    (re.compile(r"^＃{2,6}", re.M), "## "),
    (re.compile(r"^[・•]", re.M), "- "),
    (re.compile(r"^(?:[ \t>]|[-*+] |\d{1,9}[.)] ){16,}", re.M), " " * 8),
)
_COMMENT = re.compile(r"^<!--(?:(?!<!--).)*?-->", re.M | re.S)
_BOLD_LINE = re.compile(
    r"\*\*([^*]{0,60}[^*.。!！])\*\*(?: ?[(（][^()（）]{1,30}[)）][:：]|[:：])?\s*"
)
_SENTENCE = re.compile(r"[.。]\s*$")
_NO_WORDS = re.compile(r"[\s>]*+(?:(?:```|~~~)[^`]*|[-|:\s]*)")
_SENTENCE_END = re.compile(r"[.!?。！？][*_\"”')）」]*$")
_WRAPPED_BYTES = 60  # nobody wraps a line that is shorter


class Block(NamedTuple):
    form: Form
    start: int
    end: int
    cells: Sequence[str] = ()
    header: Sequence[str] = ()


@dataclass
class OutlineHeading:
    title: str
    level: int
    start: int
    end: int = 0
    blocks: list[Block] = field(default_factory=list)
    children: "list[OutlineHeading]" = field(default_factory=list)

    def walk(self) -> "Iterator[OutlineHeading]":
        for child in self.children:
            yield child
            yield from child.walk()


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # most vaults have no memory files

    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100})
    return parser.enable("table").disable(["inline", "reference"])


def outline(lines: Sequence[str]) -> OutlineHeading:
    """Parse lines that have no line ends. They count from 0, and an `end` is the first not in."""
    text = "\n".join(lines).replace("\u3000", " ").replace("\xa0", " ")
    for pattern, replacement in _REPAIRS:
        text = pattern.sub(replacement, text)
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    root = OutlineHeading("", 0, 0)
    path = [root]
    for block, level in _blocks(text, lines):
        if level:
            while path[-1].level >= level:
                path.pop()
            title = plain([lines[block.start].strip().strip("#")]).rstrip(":：")
            heading = OutlineHeading(title, level, block.start)
            path[-1].children.append(heading)
            path.append(heading)
        else:
            path[-1].blocks.append(block)
        for heading in path:
            heading.end = block.end
    return root


def _blocks(text: str, lines: Sequence[str]) -> Iterator[tuple[Block, int]]:
    """The outermost blocks, each with its level if it is a heading."""
    tokens = _parser().parse(text)
    header: list[str] = []
    uses_hashes = any(token.markup == "##" for token in tokens)
    for number, token in enumerate(tokens):
        if not token.map:
            continue
        start, end = token.map
        while end > start + 1 and not lines[end - 1].strip():
            end -= 1
        outermost_level = 1 if token.type == "list_item_open" else 0
        if token.type == "tr_open" and token.level == 2:
            cells: list[str] = []
            while tokens[number + 1 + 3 * len(cells)].type != "tr_close":
                cells.append(plain([tokens[number + 2 + 3 * len(cells)].content]))
            if tokens[number - 1].type == "thead_open":
                header = cells
            else:
                yield Block("row", start, end, cells, header), 0
        elif token.level != outermost_level:
            continue
        elif token.type == "heading_open" and _is_above_rule(lines[start:end], uses_hashes):
            yield Block("paragraph", start, end - 1), 0
        elif token.type == "heading_open":
            yield Block("heading", start, end), int(token.tag[1])
        elif token.type == "paragraph_open" and _BOLD_LINE.fullmatch("".join(lines[start:end])):
            yield Block("heading", start, end), BOLD
        elif form := _FORMS.get(token.type):
            yield Block(form, start, end), 0


def _is_above_rule(heading: Sequence[str], uses_hashes: bool) -> bool:
    """Tell whether what Markdown takes for an underlined heading is prose above a `---`."""
    if len(heading) != 2:
        return len(heading) > 2
    return bool(_SENTENCE.search(heading[0])) or (uses_hashes and heading[1].strip() == "---")


def by_line(block: Block, lines: Sequence[str]) -> list[Block]:
    """Cut a paragraph into an item for each line. A wrapped sentence stays whole."""
    if block.form != "paragraph" or lines[block.start].lstrip().startswith(">"):
        return [block]
    later = range(block.start + 1, block.end)
    starts = [block.start, *(n for n in later if not _continues(lines[n - 1], lines[n]))]
    if len(starts) == 1:
        return [block]
    return [Block("item", start, end) for start, end in pairwise([*starts, block.end])]


def _continues(above: str, line: str) -> bool:
    above = above.rstrip()
    if above.endswith((",", "、", ";", ":", "：")) or line.startswith((" ", "\t")):
        return True
    is_wrapped = len(above.encode()) >= _WRAPPED_BYTES and not _SENTENCE_END.search(above[-9:])
    return is_wrapped and line[:1].islower()


def plain(lines: Sequence[str]) -> str:
    """The words on one line. Code stays as it is, and so does the `~~` around a withdrawn word."""
    pieces: list[str] = []
    is_new = in_code = False
    for line in lines:
        if _NO_WORDS.fullmatch(line):
            is_new = True
            if "```" in line or "~~~" in line:
                in_code = not in_code
            continue
        marker = "" if in_code else line[: marker_end(line)]
        if pieces:
            pieces.append(SEPARATOR if is_new or in_code or marker.strip(" \t>") else " ")
        pieces.append(line if in_code else unmarked(line[len(marker) :]))
        is_new = False
    return " ".join("".join(pieces).split())


def marker_end(line: str) -> int:
    """Where a line's words start, after its bullet or hashes."""
    return marker.end() if (marker := _MARKER.match(line)) else 0
