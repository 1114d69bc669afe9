"""Cutting the notes into batches: the unit of both caching and parallel work."""

from __future__ import annotations

import hashlib
import os
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from whywiki.config import Project
from whywiki.model import Record, Skip
from whywiki.store.cache import LASTING, Cache, cache_key
from whywiki.vault.scan import NoteFile, stamp_of
from whywiki.vault.workspaces import outside_file

if TYPE_CHECKING:
    from whywiki.vault.reflections.days import Day


_BATCH_BYTES = 700_000
_MAX_BATCH_BYTES = 4 * _BATCH_BYTES
_NOTE_OVERHEAD_BYTES = 1000
_DIGESTS = f"{LASTING}.digests"
SUSPECT = "suspect"  # marks a key whose notes changed between being keyed and being loaded

Group = tuple["NoteFile | Day", ...]  # the notes of one record, or its lines of reflections


class Batch(NamedTuple):
    key: str
    groups: list[Group]
    records: tuple[Record, ...] = ()  # in place of groups: records that no file holds

    @property
    def size(self) -> int:
        return sum(map(_size, self.groups))


def _size(group: Group) -> int:
    return sum(entry.size + _NOTE_OVERHEAD_BYTES for entry in group)


class Batcher:
    """Keys batches by their content, so that a cache still serves a fresh checkout."""

    def __init__(self, project: Project) -> None:
        self._project, self._cache = project, Cache(project)
        self._known = self._cache.get(_DIGESTS, dict[str, str]) or {}
        self._used: dict[str, str] = {}  # by the key of the files' sizes and times

    def batch(self, groups: list[Group]) -> Batch:
        setup = self._project.settings, self._project.language
        stamp = cache_key(setup, groups)
        self._used[stamp] = key = self._known.get(stamp) or cache_key(
            setup, [[(entry.path, self._digest(entry)) for entry in group] for group in groups]
        )
        return Batch(stamp if self._cache.has(f"{key}.{SUSPECT}") else key, groups)

    def cut(self, notes: Sequence[NoteFile]) -> Iterator[Batch]:
        """Let the notes' names choose the cuts, so that an edit or a new note changes one batch."""
        start = filled = 0
        for end, note in enumerate(notes, 1):
            size = note.size + _NOTE_OVERHEAD_BYTES
            filled += size
            is_cut = filled >= _BATCH_BYTES and zlib.crc32(note.path.encode()) % _BATCH_BYTES < size
            if is_cut or filled >= _MAX_BATCH_BYTES or end == len(notes):
                yield self.batch([(one,) for one in notes[start:end]])
                start, filled = end, 0

    def remember(self) -> bool:
        """Return whether the notes or the settings have changed since last time."""
        if is_changed := self._used != self._known:
            self._cache.put(_DIGESTS, self._used)
        return is_changed

    def _digest(self, entry: NoteFile | Day) -> object:
        if not isinstance(entry, NoteFile):
            return entry
        if entry.readings:
            return [self._digest(one) for one in (entry._replace(readings=()), *entry.readings)]
        if around := entry.around:
            spans = [self._digest(note) for note in around.spans]
            return self._digest(entry._replace(around=None)), around.withheld, around.shown, spans
        try:
            with open(_file_of(self._project, entry), "rb", buffering=0) as file:
                return hashlib.sha256(file.read()).digest()
        except OSError:  # loading it will say why
            return entry.stamp


def _file_of(project: Project, entry: NoteFile) -> Path | str:
    return outside_file(project, entry.path) or f"{project.vault}/{entry.path}"


def has_changed(project: Project, group: Group, loaded: Record | Skip) -> bool:
    """Tell whether a group's files changed between being scanned and being loaded."""
    if not (notes := [entry for entry in group if isinstance(entry, NoteFile)]):
        return isinstance(loaded, Skip) and loaded.broken
    notes += notes[0].readings
    try:
        return any(stamp_of(os.stat(_file_of(project, e))) != e.stamp for e in notes)
    except OSError:
        return True
