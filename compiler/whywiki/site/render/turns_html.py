"""A record's turns as HTML. This depends on the record alone, so it is cached."""

import posixpath
import re
from html import escape
from itertools import groupby

from msgspec import Struct

from whywiki.config import Project
from whywiki.knowledge.episodes.cutting import is_prompt, matter_of
from whywiki.knowledge.episodes.parts import parts_of
from whywiki.locales import labels_for
from whywiki.model import SPOKEN, Record, Turn
from whywiki.site.pages.page import shortened
from whywiki.site.render.markdown import render, text_of
from whywiki.site.render.steps import steps_html
from whywiki.vault.dates import local_time
from whywiki.vault.note import first_line
from whywiki.vault.pictures import PLACE
from whywiki.vault.turns import REWOUND_ROLES

_OUTLINED_HEADING = re.compile(r'<h[23] id="([^"]*)">(.*?)</h[23]>', re.S)
_OUTLINE_CHARS = 44
# The theme's script takes 2 ms over each `pre > code`, to give it a copy button.
_MAX_THEMED_BLOCKS = 200
_MAX_NARRATION_CHARS = 1500  # a longer reply has something to tell, though work follows it
_MAX_NAMED_FILES = 3


class Body(Struct, array_like=True):
    html: bytes
    headings: list[tuple[str, str]]  # of its own prose, each with its anchor
    prompts: list[tuple[str, str]]  # those that name a matter


def render_body(record: Record, project: Project) -> Body:
    """Render a record's turns, with the work between a request and its result folded."""
    parts: list[str] = []
    headings: list[tuple[str, str]] = []
    prompts: list[tuple[str, str]] = []
    labels = labels_for(project.language)
    narration = _narration(record.turns)
    for kind, run in groupby(record.turns, lambda t: "work" if t.anchor in narration else _kind(t)):
        if kind == "work":
            parts += _work(list(run), project)
        elif kind == "taken back":
            notice = f"<p><strong>{labels['taken_back']}</strong> {labels['taken_back_note']}</p>"
            turns = "\n".join(_speech(turn, project) for turn in run)
            parts.append(f'<div class="ww-taken-back">{notice}{turns}</div>')
        else:
            for turn in run:
                if turn.role == "note":
                    html = render_note(record, project.language, turn)
                    headings += [(a, text_of(text)) for a, text in _OUTLINED_HEADING.findall(html)]
                    parts.append(_section(turn, "note", html))
                else:
                    parts.append(_speech(turn, project))
                if is_prompt(turn) and matter_of(turn.text):
                    prompts.append((turn.anchor, shortened(first_line(turn.text), _OUTLINE_CHARS)))
    # Joined as text, one emoji would make every character of the record four bytes wide.
    body = b"\n".join(map(str.encode, parts))
    if body.count(b"<pre><code>") > _MAX_THEMED_BLOCKS:
        body = body.replace(b"<pre><code>", b'<pre class="ww-plain">')
        body = body.replace(b"</code></pre>", b"</pre>")
    return Body(body, headings, prompts)


def render_note(record: Record, language: str, turn: Turn | None = None) -> str:
    """Render a record's own prose, or that of one turn, as an Obsidian note."""
    text = without_title((turn or record.turns[0]).text, record.title)
    return render(text, is_note=True, language=language)


def without_title(text: str, title: str) -> str:
    heading, _, rest = text.lstrip().partition("\n")
    return rest if heading.strip() == f"# {title}" else text


def _kind(turn: Turn) -> str:
    if turn.is_taken_back:
        return "taken back"
    return "speech" if turn.role in SPOKEN else "work"


def _narration(turns: list[Turn]) -> set[str]:
    """Return the anchors of the remarks between tool calls. An exchange's last reply is none."""
    anchors = set()
    is_answered = False  # later in this exchange
    for turn, part in zip(reversed(turns), reversed(parts_of(turns)), strict=True):
        if turn.role == "assistant":
            is_short = len(turn.text) <= _MAX_NARRATION_CHARS and not turn.pictures
            if part == "work" and is_answered and is_short:
                anchors.add(turn.anchor)
            is_answered = True
        elif turn.role == "user":
            is_answered = False
    return anchors


def _work(turns: list[Turn], project: Project) -> list[str]:
    """Fold tool calls and the remarks between them under one line, which names the edited files."""
    labels = labels_for(project.language)
    if not any(turn.role in SPOKEN or (turn.facts and turn.facts.files) for turn in turns):
        return steps_html(turns, labels)
    if len(turns) == 1 and turns[0].role not in SPOKEN:
        return steps_html(turns, labels)
    steps = []
    for turn in turns:
        steps += [_speech(turn, project)] if turn.role in SPOKEN else steps_html([turn], labels)
    paths = (path for turn in turns if turn.facts for path in turn.facts.files)
    names = list(dict.fromkeys(map(posixpath.basename, paths)))
    if len(names) > _MAX_NAMED_FILES:
        names[_MAX_NAMED_FILES:] = [f"+{len(names) - _MAX_NAMED_FILES}"]
    summary = labels.count("work_steps", len(turns))
    summary += f" <span>{escape(', '.join(names))}</span>" if names else ""
    return [f'<details class="ww-fold ww-work"><summary>{summary}</summary>', *steps, "</details>"]


def _speech(turn: Turn, project: Project) -> str:
    labels = labels_for(project.language)
    role = REWOUND_ROLES.get(turn.label or "", turn.role)
    caption = escape(turn.label or labels[role])
    if turn.is_taken_back:
        caption = f"{labels[role]} · {labels['taken_back']}"
    if turn.time and (local := local_time(turn.time, project.settings.zone)):
        caption += f" <time>{local:%Y-%m-%d %H:%M}</time>"
    prefix = f"{turn.anchor}-"
    text = turn.text.replace(PLACE, "", len(turn.pictures))
    html = _pictures(turn, labels["picture"])
    html += render(text, is_note=False, anchor_prefix=prefix, language=project.language)
    return _section(turn, role, f'<a class="ww-who" href="#{turn.anchor}">{caption}</a>{html}')


def _pictures(turn: Turn, description: str) -> str:
    embeds = "".join(f'<a data-ref="{name}" data-embed>{description}</a>' for name in turn.pictures)
    return f'<p class="ww-pictures">{embeds}</p>' if embeds else ""


def _section(turn: Turn, role: str, html: str) -> str:
    return f'<section class="ww-turn ww-{role}" id="{turn.anchor}">{html}</section>'
