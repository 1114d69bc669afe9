"""A record's turns as HTML. This depends on the record alone, so it is cached."""

import re
from html import escape
from itertools import groupby

from msgspec import Struct

from whywiki.config import Project
from whywiki.model import SPOKEN, Record, Turn
from whywiki.site.labels import labels_for
from whywiki.site.pages.page import shortened
from whywiki.site.render.markdown import render, text_of
from whywiki.site.render.steps import steps_html
from whywiki.vault.dates import local_time
from whywiki.vault.note import first_line

_OUTLINED_HEADING = re.compile(r'<h[23] id="([^"]*)">(.*?)</h[23]>', re.S)
_OUTLINE_CHARS = 44
# The theme's script takes 2 ms over each `pre > code`, to give it a copy button.
_MAX_THEMED_BLOCKS = 200


class Body(Struct, array_like=True):
    html: bytes
    outline: list[tuple[str, str]]


def render_body(record: Record, project: Project) -> Body:
    parts: list[str] = []
    outline: list[tuple[str, str]] = []
    for is_spoken, run in groupby(record.turns, lambda turn: turn.role in SPOKEN):
        if not is_spoken:
            parts += steps_html(list(run), labels_for(project.language))
            continue
        for turn in run:
            if turn.role == "note":
                html = render_note(record, turn)
                outline += [(a, text_of(text)) for a, text in _OUTLINED_HEADING.findall(html)]
            else:
                who = f'<a class="ww-who" href="#{turn.anchor}">{_caption(turn, project)}</a>'
                html = who + render(turn.text, is_note=False, anchor_prefix=f"{turn.anchor}-")
            if turn.role == "user":
                outline.append((turn.anchor, shortened(first_line(turn.text), _OUTLINE_CHARS)))
            parts.append(
                f'<section class="ww-turn ww-{turn.role}" id="{turn.anchor}">{html}</section>'
            )
    # Joined as text, one emoji would make every character of the record four bytes wide.
    body = b"\n".join(map(str.encode, parts))
    if body.count(b"<pre><code>") > _MAX_THEMED_BLOCKS:
        body = body.replace(b"<pre><code>", b'<pre class="ww-plain">')
        body = body.replace(b"</code></pre>", b"</pre>")
    return Body(body, outline)


def render_note(record: Record, turn: Turn | None = None) -> str:
    return render(without_title((turn or record.turns[0]).text, record.title), is_note=True)


def without_title(text: str, title: str) -> str:
    heading, _, rest = text.lstrip().partition("\n")
    return rest if heading.strip() == f"# {title}" else text


def _caption(turn: Turn, project: Project) -> str:
    caption = escape(turn.label or labels_for(project.language)[turn.role])
    if turn.time and (local := local_time(turn.time, project.settings.zone)):
        caption += f" <time>{local:%Y-%m-%d %H:%M}</time>"
    return caption
