"""What the next run needs to know, within a budget of tokens."""

from datetime import date, datetime

from whywiki.brief.lines import Lines
from whywiki.brief.sheet import DEFAULT_BUDGET, Brief, fit
from whywiki.locales import labels_for
from whywiki.wiki import Wiki


def make_brief(
    wiki: Wiki, task: str = "", budget: int = DEFAULT_BUDGET, today: date | None = None
) -> Brief:
    """Compile a brief, about `task` if one is given."""
    labels = labels_for(wiki.project.language)
    today = today or datetime.now(wiki.project.settings.zone).date()
    lines = Lines(wiki, task.strip(), today, labels)
    return fit(lines.sections(), lines.warnings(), budget, labels, has_task=bool(task.strip()))
