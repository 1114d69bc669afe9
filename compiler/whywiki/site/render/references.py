"""Turning a note's links and embeds into links to pages, quoted sections and attached files."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from html import escape, unescape
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from whywiki.config import Project
from whywiki.knowledge.graph import Graph
from whywiki.model import Record
from whywiki.site.render.diagrams import DIAGRAM_FILES, DIAGRAM_TAG
from whywiki.site.render.html import href
from whywiki.site.render.markdown import render
from whywiki.site.render.obsidian import blocks_by_id
from whywiki.site.render.turns_html import without_title
from whywiki.text.code import blank_fences
from whywiki.text.headings import heading_anchor
from whywiki.vault.privacy.masking import masker_of

MAX_ATTACHMENT_BYTES = 25_000_000
MAX_EMBEDS = 30  # per page; an embed within an embed is a link
# Only what a browser cannot run, and what masking could not have read anyway.
IMAGES = (".avif", ".gif", ".jpeg", ".jpg", ".png", ".webp")
_DOWNLOADS = (".m4a", ".mp3", ".mp4", ".pdf", ".wav", ".webm")

_REFERENCE = re.compile(r'<a data-ref="([^"]*)"( data-embed)?>(.*?)</a>', re.S)
_NEEDS_VAULT = re.compile(f"{_REFERENCE.pattern}|{re.escape(DIAGRAM_TAG)}".encode(), re.S)
# `![[a.png|120]]`, `![a cup|120x80](a.png)`
_SIZED = re.compile(r"(?:(.*)\|)? ?(\d{1,4})(?:x\d+)?", re.S)
_HEADING_LINE = re.compile(r"^(#{1,6}) +(.*)", re.M)


class Target(NamedTuple):
    url: str
    record: Record | None = None
    anchor: str = ""


def references_in(html: bytes) -> list[str]:
    """Return the pieces of HTML that need other notes or files, in order."""
    if b"<a data-ref=" not in html and DIAGRAM_TAG.encode() not in html:
        return []
    return [found[0].decode() for found in _NEEDS_VAULT.finditer(html)]


def with_filled(html: bytes, filled: Iterator[str]) -> bytes:
    """Replace each of those pieces with the next that `References.fill_each` has made."""
    return _NEEDS_VAULT.sub(lambda found: next(filled, found[0].decode()).encode(), html)


class References:
    def __init__(self, graph: Graph, project: Project, load: Callable[[str], Record]) -> None:
        self._graph, self._vault, self._language = graph, project.vault, project.language
        self._mask = masker_of(project.settings)
        self._parts = lru_cache(64)(lambda record_id: _parts_of(load(record_id)))
        self.attachments: dict[str, Path] = {}  # by URL: only what a published page needs

    def target(self, reference: str, origin: Record) -> Target | None:
        path, part = self._graph.resolver.resolve(reference, origin.path)
        if record := self._graph.by_path.get(path or ""):
            anchor = heading_anchor(part) if part else ""
            is_there = anchor and anchor in self._parts(record.id)
            return Target(f"{record.url}#{anchor}" if is_there else record.url, record, anchor)
        suffix = PurePosixPath(path or "").suffix.lower()
        if path and suffix in IMAGES + _DOWNLOADS and self._is_attachable(path):
            url = f"attachments/{hashlib.sha256(path.encode()).hexdigest()[:16]}{suffix}"
            self.attachments[url] = self._vault / path
            return Target(url)
        return None

    def fill(self, html: str, origin: Record, embeds_left: int = MAX_EMBEDS) -> str:
        """Fill the references in some HTML."""
        return self.fill_each([html], origin, embeds_left)[0]

    def fill_each(
        self, pieces: list[str], origin: Record, embeds_left: int = MAX_EMBEDS
    ) -> list[str]:
        """Fill the references in the pieces of one record, which share its limit on embeds."""

        def filled(reference: re.Match[str]) -> str:
            nonlocal embeds_left
            name, is_embed, label = unescape(reference[1]), reference[2], reference[3]
            sized = _SIZED.fullmatch(label) if is_embed else None
            if sized:
                label = sized[1] or reference[1]
            picture = f'alt="{escape(re.sub("<[^>]*>", "", unescape(label)))}"'
            picture += f' width="{sized[2]}"' if sized else ""
            target = self.target(name, origin)
            if is_embed and not target and (drawing := self._drawing(name, origin)):
                return f'<img src="{drawing}" {picture}>'
            if not target:
                return f'<span class="ww-unlinked">{label}</span>'
            address = href(target.url, "../../")
            if is_embed and target.url.endswith(IMAGES):
                return f'<img src="{address}" {picture} loading="lazy">'
            link = f'<a href="{address}">{label}</a>'
            if not (is_embed and embeds_left and target.record):
                return link
            embeds_left -= 1
            text = self._parts(target.record.id).get(target.anchor) or ""
            prefix = f"embed{embeds_left}-"
            quoted = render(text, is_note=True, anchor_prefix=prefix, language=self._language)
            inner = self.fill(quoted, target.record, embeds_left=0)
            return f'<div class="ww-embed">{link}{inner}</div>' if text else link

        if any(DIAGRAM_TAG in html for html in pieces):
            self.attachments |= DIAGRAM_FILES
        return [_REFERENCE.sub(filled, html) for html in pieces]

    def _is_attachable(self, path: str) -> bool:
        file = self._vault / path
        return file.is_file() and file.stat().st_size <= MAX_ATTACHMENT_BYTES

    def _drawing(self, name: str, origin: Record) -> str | None:
        """An SVG file can hold script, which runs if it has an address of its own."""
        path, _ = self._graph.resolver.resolve(name, origin.path)
        if not (path and path.lower().endswith(".svg") and self._is_attachable(path)):
            return None
        source = self._mask((self._vault / path).read_text("utf-8", "replace"))
        return f"data:image/svg+xml;base64,{base64.b64encode(source.encode()).decode()}"


def _parts_of(record: Record) -> dict[str, str | None]:
    """By anchor, the Markdown of a note and of each section and block. A turn is not embedded."""
    text = record.turns[0].text if record.turns[0].role == "note" else ""
    text = without_title(text, record.title)
    parts: dict[str, str | None] = {turn.anchor: None for turn in record.turns}
    ends = dict.fromkeys(range(1, 7), len(text))  # where the next heading of each level starts
    for heading in reversed(list(_HEADING_LINE.finditer(blank_fences(text)))):
        parts[heading_anchor(heading[2])] = text[heading.end() : ends[len(heading[1])]]
        ends |= dict.fromkeys(range(len(heading[1]), 7), heading.start())
    parts.update(blocks_by_id(text))
    return parts | {"": text}
