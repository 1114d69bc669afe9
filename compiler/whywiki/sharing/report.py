"""What a build would publish, what it would hold back, and why."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from whywiki.config import Project
from whywiki.sharing.attachments import attached_paths, is_drawing
from whywiki.vault.docs_files import own_files
from whywiki.vault.privacy.filters import HELD_BACK, conditions
from whywiki.vault.scan import ATTACHMENT
from whywiki.wiki import FOR_TOPICS, Wiki

_UNMASKED = "not masked"


class Row(NamedTuple):
    path: str
    type: Literal["record", "attachment", "page", "file"]
    published: bool
    reason: str | None = None  # why not; or, for what goes out, a caution
    id: str | None = None
    title: str | None = None


def idle_conditions(project: Project, rows: Iterable[Row]) -> list[str]:
    """Return the `publish.exclude` conditions that hold nothing back, perhaps misspelt."""
    reasons = {(row.reason or "").removeprefix("publish.exclude has ") for row in rows}
    reasons |= {reason.rpartition(" (")[0] for reason in reasons}  # reflections add their day
    given = (pair for rule in project.settings.publish.excluded for pair in conditions(rule))
    return [words for words in map(": ".join, given) if words not in reasons]


def report(project: Project) -> Iterator[Row]:
    """Yield a row for each file, which says whether a build would publish it."""
    wiki = Wiki(project.for_publishing(), FOR_TOPICS)
    for record in sorted(wiki.records, key=lambda record: (record.path, record.date or "")):
        yield Row(record.path, "record", True, None, record.id, record.title)
    attached = set(attached_paths(wiki))
    shown_with = {f"same session as {record.path}" for record in wiki.records}
    for skip in wiki.skips:
        if skip.path in attached:
            yield Row(skip.path, "attachment", True, None if is_drawing(skip.path) else _UNMASKED)
        elif skip.reason == ATTACHMENT:
            yield Row(skip.path, "file", False, "no published note attaches it")
        elif skip.reason.rpartition(",")[0] in shown_with:
            yield Row(skip.path, "file", True, skip.reason)
        else:
            yield Row(skip.path, "file", False, skip.reason.removeprefix(HELD_BACK))
    for note in wiki.graph.introductions.values():
        yield Row(note.shown_path, "page", True, "a topic's introduction", title=note.title)
    for path, reason in own_files(project):
        if not reason or "/." not in f"/{path}":
            yield Row(path, "page", not reason, reason or f"in docs_dir; {_UNMASKED}")
