"""What a project's events show of its conventions, and of where the work was done."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from whywiki.knowledge.changelog.events import Event
from whywiki.text.cues import Cue

_CONVENTION = Cue("projects.convention")
_RULE_FILES = {"agents.md", "claude.md", "gemini.md", "contributing.md", "copilot-instructions.md"}
_MOST_FILES_OF_A_RULE = 3  # larger work only keeps such a file up to date
_FOLDER_DEPTH = 2


class Area(NamedTuple):
    """A folder of the repository, and the work that changed it."""

    folder: str  # empty for the top
    events: list[Event]  # newest first
    files: list[str]  # the most often changed first


def is_convention(event: Event) -> bool:
    """Tell whether a decision sets a rule, or some work was a change to the written rules."""
    if event.decision:
        return not event.decision.may_be_replaced_by and bool(_CONVENTION.search(event.title))
    files = event.episode.files if event.episode else []
    # The edit itself may not be on record, as in a worktree that a sub-agent used.
    names = {posixpath.basename(path).lower() for path in files or event.title.split()}
    if len(files) > _MOST_FILES_OF_A_RULE or names.isdisjoint(_RULE_FILES):
        return False
    title = event.title.lower()
    is_named = any(name in title for name in _RULE_FILES) or bool(_CONVENTION.search(title))
    return is_named or names <= _RULE_FILES


def areas_of(work: Sequence[Event]) -> list[Area]:
    """Return the folders that this work changed, the busiest first."""
    events: defaultdict[str, list[Event]] = defaultdict(list)
    files: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for event in work:
        for path in event.episode.files if event.episode else ():
            if path.startswith(".git/"):  # hooks and worktrees, which are no part of the project
                continue
            folder = "/".join(path.split("/")[:-1][:_FOLDER_DEPTH])
            files[folder][posixpath.basename(path)] += 1
            if events[folder][-1:] != [event]:
                events[folder].append(event)
    areas = [
        Area(folder, own, [name for name, _ in files[folder].most_common()])
        for folder, own in events.items()
    ]
    return sorted(areas, key=lambda area: -len(area.events))
