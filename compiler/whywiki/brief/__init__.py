"""What the next run needs to know, within a budget of tokens."""

from datetime import date, datetime

from whywiki.brief.lines import Lines
from whywiki.brief.sheet import Brief, fit
from whywiki.locales import labels_for
from whywiki.wiki import Wiki

DEFAULT_BUDGET = 2000


def make_brief(
    wiki: Wiki, task: str = "", budget: int = DEFAULT_BUDGET, today: date | None = None
) -> Brief:
    labels = labels_for(wiki.project.language)
    today = today or datetime.now(wiki.project.settings.zone).date()
    lines = Lines(wiki, task.strip(), today, labels)
    return fit(lines.sections(), lines.warnings(), budget, labels, has_task=bool(task.strip()))
