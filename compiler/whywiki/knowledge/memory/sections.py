"""Telling which section a heading starts. In doubt it is the hard rules, which must not be lost."""

import re

from whywiki.knowledge.memory.outline import OutlineHeading
from whywiki.text.cues import Cue

# The first that a heading holds names its section.
_PATTERNS = [
    ("rule", Cue("memory.hard_rules")),
    ("archive", Cue("memory.archive")),
    ("council", Cue("memory.council")),
    ("routing", Cue("memory.routing")),
    ("rule", Cue("memory.rules")),
    ("lesson", Cue("memory.lessons")),
    ("checkpoint", Cue("memory.checkpoint")),
    ("inventory", Cue("memory.inventory")),
]
_DECORATION = re.compile(r"[(（][^()（）]{0,80}[)）]|^[\W\d]{1,20}|\W{1,20}$")
_AFTER_LABEL = re.compile(r"[:：—–·]| - ")


def sections_of(root: OutlineHeading) -> list[tuple[str, OutlineHeading]]:
    """Each heading that starts a section, with its kind. A file's title holds no other section."""
    found: list[tuple[str, OutlineHeading]] = []

    def visit(heading: OutlineHeading, within: str) -> None:
        is_title = root.children == [heading] and heading.level == 1
        is_title = is_title and any(_kind(child.title, within) for child in heading.children)
        kind = _named(heading.title) if is_title else _kind(heading.title, within)
        if kind or within == "other":
            found.append((kind or "other", heading))
        for child in heading.children:
            visit(child, within if is_title else kind or within)

    visit(root, "other")
    return found


def announces_rules(text: str) -> bool:
    """Tell whether a paragraph opens with `Hard rules:`, which needs no heading."""
    return _named(_AFTER_LABEL.split(text[:100], maxsplit=1)[0]) == "rule"


def _kind(title: str, within: str) -> str | None:
    """Return the kind of section that a heading starts, if any.

    Within a section, only a section's bare name starts another. Hard rules keep all theirs.
    """
    if within == "other":
        return next((kind for kind, pattern in _PATTERNS if pattern.search(title)), None)
    return None if within in ("rule", "archive") else _named(title)


def _named(title: str) -> str | None:
    bare = _DECORATION.sub("", title).strip()
    return next((kind for kind, pattern in _PATTERNS if pattern.fullmatch(bare)), None)
