"""Where readings lie in the vault, and which note each belongs to."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from whywiki.model import Skip, record_id
from whywiki.vault.scan import NoteFile, stamp_of

FOLDER = "_generated/readings"
_PATH = re.compile(rf"(.*/)?{FOLDER}/([0-9a-f]{{12}})\.json", re.S)


def own_path(record: str) -> str:
    """Return where `distill` keeps the reading of the record with this id."""
    return f"{FOLDER}/{record}.json"


def exported_path(note: str) -> str:
    """Name an exported reading after its note's path, since the note may get a new id there."""
    return own_path(record_id(note))


def reading_paths(skips: Iterable[Skip]) -> list[str]:
    """List the vault's readings, which a scan counts among the generated files."""
    return [s.path for s in skips if FOLDER in s.path and _PATH.fullmatch(s.path)]


class ReadingFiles:
    """The vault's own readings, and those of the exports in it."""

    def __init__(self, vault: Path, skips: Iterable[Skip]) -> None:
        self._by_folder: defaultdict[str, dict[str, NoteFile]] = defaultdict(dict)
        for path in reading_paths(skips):
            folder, _, name = path.removesuffix(".json").rpartition(f"{FOLDER}/")
            with suppress(OSError):  # it was deleted just now
                status = os.lstat(f"{vault}/{path}")
                self._by_folder[folder][name] = NoteFile(path, status.st_size, stamp_of(status))

    def __bool__(self) -> bool:
        return bool(self._by_folder)

    def of(self, record: str, notes: Iterable[str]) -> tuple[NoteFile, ...]:
        """Return a record's files, the vault's own first. An export speaks only for its folder."""
        found = [self._by_folder.get("", {}).get(record)]
        for note in notes:
            for folder, files in self._by_folder.items():
                if note.startswith(folder):
                    within = unicodedata.normalize("NFC", note.removeprefix(folder))
                    found.append(files.get(record_id(within)))
        return tuple(dict.fromkeys(filter(None, found)))
