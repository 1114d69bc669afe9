"""The search index of a whole wiki, made as a stream of files and kept in the cache."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.store.batches import Batch
from whywiki.store.cache import Cache
from whywiki.store.deriving import SEGMENT, Part, cached_part

if TYPE_CHECKING:
    from whywiki.search.document import Document
    from whywiki.search.segment import Segment
    from whywiki.search.writer import File, Legend

_ENTRIES_IN_MEMORY = 128
_FILES_PER_ENTRY = 64  # of the cache: a query then reads and checks a small part of the index


class IndexKey(NamedTuple):
    prefix: str  # of its entries' names
    stamp: str  # of its inputs. Another index with the same prefix replaces it

    def entry_of(self, file: str) -> str:
        """Name the cache entry that holds a file of the index."""
        series = file.rstrip("0123456789")
        return f"{self.prefix}.index-{series}{int(file[len(series) :] or 0) // _FILES_PER_ENTRY}"


class IndexSources(NamedTuple):
    project: Project
    batches: list[Batch]
    page_segments: list[bytes]
    legend: Legend
    revised: Mapping[str, Part]  # by a batch's key, the segment to take in place of its usual one

    def segments(self) -> Iterator[Segment]:
        from whywiki.search.segment import Segment

        for batch in self.batches:
            yield cached_part(self.project, batch, self.revised.get(batch.key, SEGMENT), Segment)
        for packed in self.page_segments:
            yield msgspec.msgpack.decode(packed, type=Segment)


def page_segment(documents: list[Document]) -> bytes:
    from whywiki.search.segment import build_segment

    return msgspec.msgpack.encode(build_segment(documents))


def index_half(sources: IndexSources, half: str) -> Iterator[File]:
    """Make the index's words or its texts. The two can be made side by side."""
    from whywiki.search.writer import text_files, word_files

    if half == HALVES[0]:
        return word_files(sources.segments, sources.legend)
    return text_files(sources.segments)


HALVES = ("words", "texts")


class StoredIndex:
    """An index's files by name. It is made when a file turns out to be missing or damaged."""

    def __init__(
        self, project: Project, key: IndexKey, sources: Callable[[], IndexSources]
    ) -> None:
        self._cache, self._key, self._sources = Cache(project), key, sources
        self._entry = lru_cache(_ENTRIES_IN_MEMORY)(self._read)

    def __getitem__(self, name: str) -> bytes:
        return self._entry(self._key.entry_of(name))[name]

    def _read(self, entry: str) -> dict[str, bytes]:
        for is_last_try in (False, False, True):  # another command may be clearing the cache
            stored = self._cache.get(entry, tuple[str, dict[str, bytes]])
            if stored and stored[0] == self._key.stamp:
                return stored[1]
            if not is_last_try and entry not in set(self._make()):
                return {}
        raise WhywikiError("The vault changed while it was being read. Run again.")

    def _make(self) -> Iterator[str]:
        """Put the index in the cache, and yield the names of its entries."""
        sources, key = self._sources(), self._key
        for half in HALVES:
            for entry, files in groupby(index_half(sources, half), lambda f: key.entry_of(f[0])):
                self._cache.put(entry, (key.stamp, dict(files)))
                yield entry
