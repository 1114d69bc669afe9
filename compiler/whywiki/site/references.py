"""Turning a note's links and embeds into links to pages, quoted sections and attached files."""

import base64
import hashlib
import re
from collections.abc import Callable
from functools import lru_cache
from html import escape, unescape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from whywiki.knowledge.graph import Graph
from whywiki.model import Record
from whywiki.site.html import href
from whywiki.site.markdown import heading_anchor, render
from whywiki.site.transcript import without_title
from whywiki.vault.code import blank_fences
from whywiki.vault.masking import mask

MAX_ATTACHMENT_BYTES = 25_000_000
MAX_EMBEDS = 30  # per page; an embed within an embed is a link
# Only what a browser cannot run, and what masking could not have read anyway.
IMAGES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".webp")
_DOWNLOADS = (".m4a", ".mp3", ".mp4", ".pdf", ".wav", ".webm")

_REFERENCE = re.compile(r'<a data-ref="([^"]*)"( data-embed)?>(.*?)</a>', re.S)
_HEADING_LINE = re.compile(r"^(#{1,6}) +(.*)", re.M)


class Target(NamedTuple):
    url: str
    record: Record | None = None
    part: str = ""


class References:
    def __init__(self, graph: Graph, vault: Path, load: Callable[[str], Record]) -> None:
        self._graph, self._vault, self._load = graph, vault, lru_cache(64)(load)
        self.attachments: dict[str, Path] = {}  # by URL: only what a published note refers to

    def target(self, reference: str, origin: Record) -> Target | None:
        path, part = self._graph.resolver.resolve(reference, origin.path)
        if record := self._graph.by_path.get(path or ""):
            has_part = part and _has_part(self._load(record.id), part)
            anchor = f"#{heading_anchor(part)}" if has_part else ""
            return Target(record.url + anchor, record, part)
        suffix = PurePosixPath(path or "").suffix.lower()
        if path and suffix in IMAGES + _DOWNLOADS and self._is_attachable(path):
            url = f"attachments/{hashlib.sha256(path.encode()).hexdigest()[:16]}{suffix}"
            self.attachments[url] = self._vault / path
            return Target(url)
        return None

    def fill(self, html: str, origin: Record, embeds_left: int = MAX_EMBEDS) -> str:
        def filled(reference: re.Match[str]) -> str:
            nonlocal embeds_left
            name, is_embed, label = unescape(reference[1]), reference[2], reference[3]
            width = re.fullmatch(r"(\d{1,4})(?:x\d+)?", label) if is_embed else None
            picture = f'alt="{escape(re.sub("<[^>]*>", "", unescape(label)))}"'
            picture += f' width="{width[1]}"' if width else ""
            target = self.target(name, origin)
            if is_embed and not target and (drawing := self._drawing(name, origin)):
                return f'<img src="{drawing}" {picture}>'
            if not target:
                return f'<span class="ww-unlinked">{reference[1] if width else label}</span>'
            address = href(target.url, "../../")
            if is_embed and target.url.endswith(IMAGES):
                return f'<img src="{address}" {picture} loading="lazy">'
            link = f'<a href="{address}">{label}</a>'
            if not (is_embed and embeds_left and target.record):
                return link
            embeds_left -= 1
            text = _part_of(self._load(target.record.id), target.part)
            quoted = render(text, is_note=True, anchor_prefix=f"embed{embeds_left}-")
            inner = self.fill(quoted, target.record, embeds_left=0)
            return f'<div class="ww-embed">{link}{inner}</div>' if text else link

        return _REFERENCE.sub(filled, html)

    def _is_attachable(self, path: str) -> bool:
        file = self._vault / path
        return file.is_file() and file.stat().st_size <= MAX_ATTACHMENT_BYTES

    def _drawing(self, name: str, origin: Record) -> str | None:
        """An SVG file can hold script, which runs if it has an address of its own."""
        path, _ = self._graph.resolver.resolve(name, origin.path)
        if not (path and path.lower().endswith(".svg") and self._is_attachable(path)):
            return None
        source = mask((self._vault / path).read_text("utf-8", "replace"))
        return f"data:image/svg+xml;base64,{base64.b64encode(source.encode()).decode()}"


def _has_part(record: Record, part: str) -> bool:
    is_turn = any(turn.anchor == heading_anchor(part) for turn in record.turns)
    return is_turn or (part != record.title and bool(_part_of(record, part)))


def _part_of(record: Record, part: str) -> str:
    """The Markdown of a note, or of one of its sections or blocks."""
    text = record.turns[0].text if record.turns[0].role == "note" else ""
    if not part:
        return without_title(text, record.title)
    if part.startswith("^"):
        return next((block for block in text.split("\n\n") if block.rstrip().endswith(part)), "")
    headings = list(_HEADING_LINE.finditer(blank_fences(text)))
    for number, heading in enumerate(headings, 1):
        if heading_anchor(heading[2]) == heading_anchor(part):
            ends = (h.start() for h in headings[number:] if len(h[1]) <= len(heading[1]))
            return text[heading.end() : next(ends, len(text))]
    return ""
