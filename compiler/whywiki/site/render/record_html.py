"""A record's page: its cached turns, set among what only the whole vault can tell."""

import re
from html import escape

from whywiki.knowledge.links import WIKILINK
from whywiki.locales import Labels
from whywiki.model import Record
from whywiki.site.pages.page import Link, Page, Section
from whywiki.site.pages.record_page import CALLS
from whywiki.site.render.html import head_html, href, root_of, section_html
from whywiki.site.render.turns_html import Body

# A tool call's line, as `steps.py` writes it, up to its closing tag.
_STEP = re.compile(
    rb'<(?:p class="ww-step"|details class="ww-fold") id="([^"]*)">.*?(?=</p>|</summary>)', re.S
)


def record_html(record: Record, page: Page, body: Body, labels: Labels) -> bytes:
    """Join a record's header, its episodes, its turns and the lists below them."""
    root = root_of(page.url)
    sections = {section.key: section for section in page.sections}
    calls = sections.pop(CALLS, None)
    below = {key: section_html(section, root) for key, section in sections.items()}
    about = head_html(page) + below.pop("topics", "") + _details(record, labels)
    head = f'<div class="ww-head">{about}</div>'
    head += f"<p>{escape(page.notice)}</p>" if page.notice else ""
    head += below.pop("episodes", "")
    turns = _with_started_sessions(body.html, calls, root) if calls else body.html
    return b"\n".join((head.encode(), turns, "".join(below.values()).encode()))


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
