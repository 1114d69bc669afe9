"""Notes that people write to stand at the top of a topic's page."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from whywiki.config import Settings
from whywiki.errors import WhywikiError
from whywiki.model import Record


def introduction_files(folders: Iterable[Path]) -> list[Path]:
    return [file for folder in folders for file in sorted(folder.glob("*.md"))]


def read_introductions(folders: Iterable[Path], settings: Settings) -> Iterator[Record]:
    """Each is withheld and masked like any note."""
    for file in introduction_files(folders):
        from whywiki.vault.load import load  # most wikis have none, and a query is spared this

        note = load(file.parent, [file.name], settings)
        if isinstance(note, Record):
            yield note
        elif note.broken:
            raise WhywikiError(f"{file}: {note.reason}")
