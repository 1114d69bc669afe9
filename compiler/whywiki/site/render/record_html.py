"""A record's page: its cached turns, set among what only the whole vault can tell."""

from html import escape

from whywiki.knowledge.links import WIKILINK
from whywiki.locales import Labels
from whywiki.model import Record
from whywiki.site.pages.page import Page
from whywiki.site.render.html import head_html, root_of, section_html
from whywiki.site.render.turns_html import Body


def record_html(record: Record, page: Page, body: Body, labels: Labels) -> bytes:
    root = root_of(page.url)
    above = [section_html(s, root) for s in page.sections if s.key == "topics"]
    below = [section_html(s, root) for s in page.sections if s.key != "topics"]
    head = f'<div class="ww-head">{head_html(page)}{"".join(above)}{_details(record, labels)}</div>'
    head += f"<p>{escape(page.notice)}</p>" if page.notice else ""
    return b"\n".join((head.encode(), body.html, "".join(below).encode()))


def _details(record: Record, labels: Labels) -> str:
    rows = {
        **record.properties,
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
    return (
        (
            f'<details class="ww-fold ww-details"{state}>'
            f"<summary>{labels['details']}</summary><dl>{items}</dl></details>"
        )
        if items
        else ""
    )


def _value(text: str) -> str:
    if link := WIKILINK.fullmatch(text):
        return f'<a data-ref="{escape(link[1])}">{escape(link[2] or link[1])}</a>'
    return escape(text)
