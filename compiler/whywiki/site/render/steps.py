"""Tool calls and injected text as HTML: a line each, which opens if there is more to read."""

import re
from collections.abc import Iterator
from html import escape

from whywiki.locales import Labels
from whywiki.model import Facts, Turn
from whywiki.site.render.markdown import plain_html
from whywiki.vault.note import first_line

_MAX_UNGROUPED = 2
_PREVIEW_SOURCE_CHARS = 300
# Imported tool calls are fenced so that they read well in an editor.
_OPENING_FENCE = re.compile(r"^`{3,}\w*\n")


def steps_html(turns: list[Turn], labels: Labels) -> list[str]:
    """Render a run of turns that are not speech. A long run is folded as a whole."""
    steps = [_step(turn, labels) for turn in turns]
    if len(steps) <= _MAX_UNGROUPED:
        return steps
    summary = labels["steps"].format(len(steps))
    return [f'<details class="ww-fold"><summary>{summary}</summary>', *steps, "</details>"]


def _step(turn: Turn, labels: Labels) -> str:
    facts = turn.facts or Facts()
    preview = " · ".join(_told(facts, labels))
    if not preview and not turn.is_reduced:
        preview = first_line(_OPENING_FENCE.sub("", turn.text[:_PREVIEW_SOURCE_CHARS]))
    line = escape(turn.label or labels[turn.role])
    if facts.succeeded is False and not facts.checks:
        line += f" ({labels['call_failed']})"
    if preview:
        line += f" <span>{escape(preview)}</span>"
    if turn.is_reduced and not (facts.commits or facts.pull_requests):
        return f'<p class="ww-step" id="{turn.anchor}">{line}</p>'
    return (
        f'<details class="ww-fold" id="{turn.anchor}"><summary>{line}</summary>'
        f"{plain_html(turn.text)}</details>"
    )


def _told(facts: Facts, labels: Labels) -> Iterator[str]:
    yield from facts.files
    for check in facts.checks:
        name = labels.get(f"check:{check.kind}", check.kind)
        yield labels["check_passed" if check.passed else "check_failed"].format(name)
    for commit in facts.commits:
        yield commit.subject
    for request in facts.pull_requests:
        yield request.title or request.url or ""
