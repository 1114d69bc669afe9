"""Plans: those that an agent proposed, and those that a prompt carries in from another session."""

import re

from whywiki.model import Turn
from whywiki.text.cues import Cue
from whywiki.text.headings import headings_of, section_under
from whywiki.text.markup import plain
from whywiki.text.words import likeness, terms_of

PLAN, REJECTED = "Plan", "Plan rejected"
_FIRST_HEADING = re.compile(r"^# +(.+)", re.M)
_HEADING_WITHIN = 400  # characters from the start of a turn
_SEARCHED_CHARS = 6000
_LIKE_THE_LAST = 0.5
_STOCK_HEADING = Cue("episodes.stock_heading", r"{}\W*")
_PROBLEM_HEADING = Cue("episodes.problem_heading", r"[\d. ]*{}", whole_words=True)
_PREFIX = Cue("titles.plan_prefix", r"\A{} ?[:：] *| [—–-] {}$")


def plan_title(turn: Turn) -> str | None:
    """Return the heading of the plan that a turn proposes or carries in, if it names a matter."""
    is_prompt = turn.role == "user" and not turn.label
    if turn.label != PLAN and not (is_prompt and "\n## " in turn.text):
        return None
    heading = _FIRST_HEADING.search(turn.text, 0, 2 * _HEADING_WITHIN)
    if not heading or heading.start() > _HEADING_WITHIN or "```" in turn.text[: heading.start()]:
        return None
    title = _PREFIX.sub("", plain(heading[1]))
    return None if _STOCK_HEADING.fullmatch(title) else title


def is_revision(title: str, earlier: str | None) -> bool:
    """Tell from their titles whether a plan is another version of an earlier one."""
    return title == earlier or likeness(terms_of(title), terms_of(earlier or "")) >= _LIKE_THE_LAST


def problem_of(plan: Turn) -> Turn:
    """Return the section of a plan that says what it is for, or else all below its title."""
    text = plan.text[:_SEARCHED_CHARS]
    headings = headings_of(text)
    for place, heading in enumerate(headings):
        if place and _PROBLEM_HEADING.match(plain(heading.title)):
            return Turn(plan.role, section_under(place, headings, text), plan.anchor)
    return Turn(plan.role, text[headings[0].end if headings else 0 :], plan.anchor)
