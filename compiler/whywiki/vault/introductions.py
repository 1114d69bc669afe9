"""Notes that people write to stand at the top of a topic's page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from whywiki.config import Filter, Project
from whywiki.errors import WhywikiError
from whywiki.model import Record, Skip
from whywiki.vault.scan import Around


def introduction_files(folders: Iterable[Path]) -> list[Path]:
    return [file for folder in folders for file in sorted(folder.glob("*.md"))]


def read_introductions(
    folders: Iterable[Path], project: Project, skips: Iterable[Skip] = ()
) -> Iterator[Record]:
    """Load the notes in these folders, withheld and masked like any other."""
    around = Around.among(skips)
    for file in introduction_files(folders):
        from whywiki.vault.load import load  # most wikis have none, and a query is spared this

        note = load(file.parent, [file.name], _for_introductions(project), around)
        if isinstance(note, Record):
            yield note
        elif note.broken:
            raise WhywikiError(f"{file}: {note.reason}")


def _for_introductions(project: Project) -> Project:
    """Drop the filters but those on tag, project and author: it was written for the site."""
    publish = project.settings.publish
    rules = (Filter(tag=r.tag, project=r.project, author=r.author) for r in publish.excluded)
    own = replace(publish, allow_list=False, include=None, exclude=tuple(rules))
    return replace(project, settings=replace(project.settings, publish=own))
