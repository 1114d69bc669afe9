"""What the next run needs to know, within a budget of tokens."""

from datetime import date, datetime
from pathlib import Path

from whywiki.brief.digest import digest_of
from whywiki.brief.lines import Lines
from whywiki.brief.place import place_of
from whywiki.brief.sheet import DEFAULT_BUDGET, Brief, fit
from whywiki.locales import labels_for
from whywiki.wiki import Wiki


def make_brief(
    wiki: Wiki,
    task: str = "",
    budget: int = DEFAULT_BUDGET,
    today: date | None = None,
    project: str | None = None,
) -> Brief:
    """Compile a brief, about `task` if one is given.

    It is for `project`, or else for the project of the working folder.
    """
    labels = labels_for(wiki.project.language)
    today = today or datetime.now(wiki.project.settings.zone).date()
    digest = digest_of(wiki)
    place = place_of(wiki, digest, project, Path.cwd())
    lines = Lines(wiki, digest, task.strip(), place, today, labels)
    return fit(lines.sections(), lines.warnings(), budget, labels, bool(task.strip()), place.name)
