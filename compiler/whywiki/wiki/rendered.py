"""The records' turns as HTML and as Markdown. The store caches them, and knows no renderer."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from whywiki.model import Record
from whywiki.store.deriving import Loaded, Part

if TYPE_CHECKING:
    from whywiki.site.render.markdown_turns import Turns
    from whywiki.site.render.turns_html import Body
    from whywiki.wiki import Wiki


def _bodies(loaded: Loaded) -> object:
    from whywiki.site.render.turns_html import render_body

    return {record.id: render_body(record, loaded.project) for record in loaded.records}


def _markdown(loaded: Loaded) -> object:
    from whywiki.site.render.markdown_turns import markdown_turns

    return {record.id: markdown_turns(record) for record in loaded.records}


BODIES = Part("bodies", _bodies)
MARKDOWN = Part("markdown", _markdown)


def bodies_of(wiki: Wiki) -> Iterator[tuple[Record, Body]]:
    """Yield each record with its turns as HTML."""
    from whywiki.site.render.turns_html import Body

    for batch, records in wiki.batched_records():
        bodies = wiki.catalog.part(batch, BODIES, dict[str, Body])
        yield from ((record, bodies[record.id]) for record in records)


def markdown_of(wiki: Wiki) -> dict[str, Turns]:
    """Return each record's turns as Markdown, by the record's id."""
    from whywiki.site.render.markdown_turns import Turns

    return wiki.by_record(MARKDOWN, dict[str, Turns])
