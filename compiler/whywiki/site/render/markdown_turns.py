"""A record's turns as inert Markdown. This depends on the record alone, so it is cached.

A note's links to the rest of the vault stay marked, until `with_links` can tell where they lead.
"""

import re
from collections.abc import Callable
from urllib.parse import quote, unquote

import comrak
from msgspec import Struct

from whywiki.knowledge.links import WIKILINK
from whywiki.model import SPOKEN, Record, Turn
from whywiki.site.render.markdown import EXTERNAL
from whywiki.site.render.markdown_page import escaped
from whywiki.site.render.shield import STAR, UNDERSCORE, is_too_complex, shield, unshield
from whywiki.site.render.turns_html import without_title
from whywiki.text.code import blank_code
from whywiki.vault.write import fenced

_MARK = "\ufdd8"  # a noncharacter, which masking has removed from all text
_MARKED = re.compile(rf"{_MARK}([][])([\w%/.~-]*){_MARK}")
# Without maths: comrak would write it out unescaped, and not every reader takes it for maths.
_EXTENSIONS = comrak.ExtensionOptions(
    table=True, strikethrough=True, tasklist=True, cjk_friendly_emphasis=True
)
_NORMALISING = comrak.RenderOptions(prefer_fenced=True, hardbreaks=True)
# In comrak's own output every literal bracket, backtick and # is escaped, so this cannot be misled.
_NORMAL_TOKEN = re.compile(
    r"(?P<code>(?<!`)(?P<ticks>`++).*?(?<!`)(?P=ticks)(?!`)|^[ >]*(?P<tildes>~{3,}).*?(?P=tildes))"
    r"|\\.|(?P<opening>!?\[)"
    r'|\]\((?P<address>(?:\\.|[^\\()\s])*+)(?: (?P<title>"(?:\\.|[^\\"])*+"))?\)?'
    # An address that is no web page's, or a heading that would take a turn's anchor.
    r"|(?P<defused><(?!https?://|!--)|#++(?= [^\w\n]*+[A-Za-z]\d[\W\d]*?$))",
    re.S | re.M,
)
# GitHub joins a heading's words with hyphens, and Obsidian with spaces. On one word they agree.
_ONE_WORD_HEADING = re.compile(r"^#{1,6} ([\w-]+)$", re.M)


class Turns(Struct, array_like=True):
    markdown: str
    anchors: list[str]  # those that GitHub and Obsidian both find


def markdown_turns(record: Record) -> Turns:
    blocks, anchors = [], []
    for turn in record.turns:
        if turn.role == "note":
            blocks.append(note := note_markdown(record, turn))
            anchors += _ONE_WORD_HEADING.findall(blank_code(note).lower())
            continue
        is_plain = turn.role not in SPOKEN or is_too_complex(turn.text)
        text = fenced(turn.text) if is_plain else "> " + _inert(turn.text).replace("\n", "\n> ")
        if turn.is_reduced:
            text = f"{escaped(turn.label or turn.role)}\n\n{text if turn.text else ''}".rstrip()
        anchors.append(anchor := shared_anchor(turn.anchor))
        blocks.append(f"## {anchor.upper()}\n\n{text}")
    return Turns("\n\n".join(blocks), anchors)


def shared_anchor(anchor: str) -> str:
    """GitHub drops dots, and would take `a1.2` for `a12`."""
    return anchor.replace(".", "-")


def note_markdown(record: Record, turn: Turn | None = None) -> str:
    text = without_title((turn or record.turns[0]).text, record.title)
    return fenced(text) if is_too_complex(text) else _inert(_with_plain_links(text), is_note=True)


def with_links(markdown: str, address_of: Callable[[str], str | None]) -> str:
    """Of a link that leads nowhere only the words stay: its target may name a withheld note."""

    def bracket(marked: re.Match[str]) -> str:
        address = address_of(unquote(marked[2]))
        return "" if not address else "[" if marked[1] == "[" else f"]({address})"

    return _MARKED.sub(bracket, markdown) if _MARK in markdown else markdown


def _with_plain_links(text: str) -> str:
    pieces, position = [], 0
    for link in WIKILINK.finditer(blank_code(text)):
        pieces += [text[position : link.start()], f"[{link[2] or link[1]}]({quote(link[1])})"]
        position = link.end()
    return "".join(pieces) + text[position:]


def _inert(text: str, *, is_note: bool = False) -> str:
    """Rewrite Markdown so that it holds no HTML, loads no image and leaves no block open."""
    normal = comrak.markdown_to_commonmark(
        shield(text, is_note=False), _EXTENSIONS, None, _NORMALISING
    )
    pieces: list[str] = []
    openings: list[int] = []  # the pieces that are a bracket still open
    position = 0
    for token in _NORMAL_TOKEN.finditer(normal):
        pieces.append(normal[position : token.start()])
        piece, position = token[0], token.end()
        if token["code"]:
            piece = unshield(piece, "<")
        elif token["defused"]:
            piece = f"\\{piece}"
        elif token["opening"]:
            piece = "["
            openings.append(len(pieces))
        elif token["address"] is not None and openings:
            pieces[openings.pop()], piece = _brackets(token["address"], is_note)
            piece += f" {escaped(token['title'])}" if token["title"] else ""
        pieces.append(piece)
    written = "".join(pieces) + normal[position:]
    written = written.replace(STAR, "\\*").replace(UNDERSCORE, "\\_")  # those outside code
    return unshield(written, "\\<").strip("\n")


def _brackets(address: str, is_note: bool) -> tuple[str, str]:
    """What stands before a link's words, and after them."""
    if EXTERNAL.match(address):
        return "[", f"]({address})"
    target = unshield(unquote(address.replace("\\", "")), "<")
    if is_note:
        return f"{_MARK}[{quote(target)}{_MARK}", f"{_MARK}]{quote(target)}{_MARK}"
    return "\\[", f"\\]({escaped(target)})"
