"""A record's page: its cached turns, set among what only the whole vault can tell."""

from html import escape

from whywiki.knowledge.links import WIKILINK
from whywiki.model import Record
from whywiki.site.compose import Composer
from whywiki.site.html import head_html, root_of, section_html
from whywiki.site.references import References
from whywiki.site.transcript import Body


def record_html(record: Record, body: Body, composer: Composer, references: References) -> bytes:
    page = composer.record(record)
    root = root_of(page.url)
    above = [section_html(s, root) for s in page.sections if s.key == "topics"]
    below = [section_html(s, root) for s in page.sections if s.key != "topics"]
    head = (
        f'<div class="ww-head">{head_html(page)}{"".join(above)}{_details(record, composer)}</div>'
    )
    turns = body.html
    if b"<a data-ref=" in turns:
        turns = references.fill(turns.decode(), record).encode()
    return b"\n".join((references.fill(head, record).encode(), turns, "".join(below).encode()))


def _details(record: Record, composer: Composer) -> str:
    labels = composer.labels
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
