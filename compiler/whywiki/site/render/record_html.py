"""A record's page: its cached turns, set among what only the whole vault can tell."""

import re
from html import escape
from typing import NamedTuple

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from whywiki.knowledge.links import WIKILINK
from whywiki.locales import Labels
from whywiki.model import Record
from whywiki.site.pages.page import Link, Page, Section, shortened
from whywiki.site.pages.record_page import CALLS
from whywiki.site.render.html import Outline, head_html, href, root_of, section_html
from whywiki.site.render.page_breaks import anchors_in, pages_of, without_implied
from whywiki.site.render.references import references_in, with_filled
from whywiki.site.render.turns_html import Body

_ANCHORS_NAME = "anchors.json"
_TITLE_CHARS = 70  # in the table of contents
# A tool call's line, as `steps.py` writes it, up to its closing tag.
_STEP = re.compile(
    rb'<(?:p class="ww-step"|details class="ww-fold") id="([^"]*)">.*?(?=</p>|</summary>)', re.S
)


class RecordPage(NamedTuple):
    url: str
    html: bytes
    outline: Outline
    anchors: list[str]  # if the record has several pages


class RecordSheet(Struct):
    """What the whole vault adds to a record's turns."""

    record: Record
    page: Page
    filled: list[str]  # for the references in its properties, and then for those in its turns


def property_references(record: Record, labels: Labels) -> list[str]:
    """Return the references among a record's details."""
    return references_in(_details(record, labels).encode())


def record_pages(sheet: RecordSheet, body: Body, labels: Labels) -> list[RecordPage]:
    """Join a record's header, its episodes, its turns and the lists below them.

    A long record has several pages. Each lists its own episodes, and the first has the other lists.
    """
    page, details, turns = sheet.page, _details(sheet.record, labels), body.html
    if sheet.filled:
        filled = iter(sheet.filled)
        details = with_filled(details.encode(), filled).decode()
        turns = with_filled(turns, filled)
    root = root_of(page.url)
    sections = {section.key: section for section in page.sections}
    calls, episodes = sections.pop(CALLS, None), sections.pop("episodes", None)
    lists = {key: section_html(section, root) for key, section in sections.items()}
    about = head_html(page) + lists.pop("topics", "") + details
    head = f'<div class="ww-head">{about}</div>'
    head += f"<p>{escape(page.notice)}</p>" if page.notice else ""
    contents = _contents(body, episodes)
    below = "".join(lists.values())
    parts = pages_of(_with_started_sessions(turns, calls, root) if calls else turns)
    if len(parts) == 1:
        head += section_html(episodes, root) if episodes else ""
        return [RecordPage(page.url, _joined(head, parts[0], below), contents, [])]

    pages = []
    urls = [page.url, *(f"{page.url[:-1]}_{number}/" for number in range(2, len(parts) + 1))]
    for url, turns in zip(urls, parts, strict=True):
        anchors = anchors_in(turns)
        here, pager = set(anchors), _pager(urls, url)
        above = head + (_episodes_among(episodes, here, page.url) if episodes else "") + pager
        html = _joined(above, turns, pager + below if url == page.url else pager)
        outline = [entry for entry in contents if entry[0] in here]
        pages.append(RecordPage(url, html, outline, anchors))
    return pages


def anchors_file(pages: list[RecordPage]) -> tuple[str, bytes]:
    """Return the file that tells a browser which of a record's pages has an anchor."""
    anchors = without_implied([page.anchors for page in pages])
    by_url = {page.url: own for page, own in zip(pages, anchors, strict=True)}
    return pages[0].url + _ANCHORS_NAME, msgspec.json.encode(by_url)


def _contents(body: Body, episodes: Section | None) -> Outline:
    """List a record's headings, and then its episodes or, if it has only one, its prompts."""
    links = [item.link for item in episodes.items] if episodes else []
    titles = [(link.url.partition("#")[2], shortened(link.text, _TITLE_CHARS)) for link in links]
    return body.headings + (titles if len(titles) > 1 else body.prompts)


def _joined(above: str, turns: bytes, below: str) -> bytes:
    return b"\n".join((above.encode(), turns, below.encode()))


def _pager(urls: list[str], own: str) -> str:
    root = root_of(own)
    links = " ".join(
        f"<span>{number}</span>" if url == own else f'<a href="{href(url, root)}">{number}</a>'
        for number, url in enumerate(urls, 1)
    )
    anchors = href(urls[0] + _ANCHORS_NAME, root)
    return f'<nav class="ww-pager" data-anchors="{anchors}">{links}</nav>'


def _episodes_among(episodes: Section, anchors: set[str], record_url: str) -> str:
    """List the episodes that begin on one page, with links that stay on it where they can."""
    items = [item for item in episodes.items if item.link.url.partition("#")[2] in anchors]
    if not items:
        return ""
    root = root_of(record_url)
    return re.sub(
        f'href="{re.escape(href(record_url, root))}#([^"]*)"',
        lambda link: f'href="#{link[1]}"' if link[1] in anchors else link[0],
        section_html(replace(episodes, items=items), root),
    )


def _with_started_sessions(turns: bytes, calls: Section, root: str) -> bytes:
    """End the line of each call that started a session with a link to that session."""
    links: dict[bytes, str] = {}
    for item in calls.items:
        [anchor] = (f.url.partition("#")[2].encode() for f in item.facts if isinstance(f, Link))
        link = f' → <a href="{href(item.link.url, root)}">{escape(item.link.text)}</a>'
        links[anchor] = links.get(anchor, "") + link
    return _STEP.sub(lambda step: step[0] + links.get(step[1], "").encode(), turns)


def _details(record: Record, labels: Labels) -> str:
    rows = {
        **record.properties,
        "record_kind": [f"{record.kind} · {labels.rule(record.rule)}"],
        "tags": record.tags,
        "aliases": record.aliases,
        "session_id": [record.session_id] if record.session_id else [],
    }
    items = "".join(
        f"<dt>{escape(key)}</dt><dd>{', '.join(map(_value, values))}</dd>"
        for key, values in rows.items()
        if values
    )
    # In a note, the properties are often the content.
    state = " open" if record.properties and not record.is_transcript else ""
    summary = f"<summary>{labels['details']}</summary>"
    return f'<details class="ww-fold ww-details"{state}>{summary}<dl>{items}</dl></details>'


def _value(text: str) -> str:
    if link := WIKILINK.fullmatch(text):
        return f'<a data-ref="{escape(link[1])}">{escape(link[2] or link[1])}</a>'
    return escape(text)
