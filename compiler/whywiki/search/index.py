"""Reading the index's files. `assets/search-index.js` is its twin."""

import json
import zlib
from functools import cached_property, lru_cache, reduce
from typing import Any, NamedTuple, Protocol

import numpy as np

from whywiki.search import varint
from whywiki.search.analysis import PASSAGE_BITS, PASSAGES_PER_PIECE, PIECES_PER_FILE
from whywiki.search.document import Title
from whywiki.search.passages import Outline, Stored
from whywiki.search.query import Spelling, Term, probes
from whywiki.search.varint import Numbers

_NOWHERE = np.zeros(0, np.int64)


class Passage(NamedTuple):
    url: str
    title: str
    kind: str | None
    caption: str
    episode: Title | None
    stored: Stored


class Files(Protocol):
    def __getitem__(self, name: str, /) -> bytes: ...


class Index:
    def __init__(self, files: Files) -> None:
        self._files = files
        self.manifest = _unpack(files["manifest"])
        self.record_count = len(self.manifest["kindOf"])
        counts = np.array(self.manifest["passages"], np.int64)
        self.starts = varint.starts_of(counts)  # each document's first passage, its heading
        self.quiet_starts = self.starts[1:] - self.manifest["quiet"]
        cuts = self.manifest["cuts"]
        self.first_sections = varint.starts_of(np.array([1 + len(own) for own in cuts], np.int64))
        headings = zip(self.starts.tolist(), cuts, strict=False)
        self.section_starts = np.array([at + cut for at, own in headings for cut in (0, *own)], int)
        self.section_lengths = np.array(self.manifest["roots"], np.float64) ** 2
        self._first_pieces = varint.starts_of(-(-counts // PASSAGES_PER_PIECE))
        self._volume_starts = varint.starts_of(
            np.array([n for _, n in self.manifest["volumes"]], int)
        )
        self._first_keys = np.cumsum(np.array(self.manifest["shards"], np.int64))
        self._shard = lru_cache(4096)(self._read_shard)
        self._range = lru_cache(4096)(self._read_range)

    @cached_property
    def facets(self) -> Any:
        return _unpack(self._files["facets"])

    def positions(self, term: Term) -> Numbers:
        return _union([self._spelled(spelling) for spelling in term.spellings])

    def vocabulary(self, letter: str) -> list[str]:
        """Return the words that begin with a letter of a to z, in order."""
        return list(_unpack(self._files[f"v{ord(letter) - ord('a')}"]))

    def owners(self, positions: Numbers) -> Numbers:
        """Return the document of each position."""
        return self.starts.searchsorted(positions >> PASSAGE_BITS, "right") - 1

    def is_said(self, document: int, place: int) -> bool:
        """Tell a document's speech from its tool output and injected text."""
        return bool(self.starts[document] + place < self.quiet_starts[document])

    def passage(self, document: int, place: int) -> Passage:
        """Return the passage that stands `place` after a document's heading."""
        piece, slot = divmod(place, PASSAGES_PER_PIECE)
        (url, title, _, kind, _), passages, captions, titles, _ = self._piece(document, piece)
        stored = Stored(*passages[slot])
        title, titles = self.manifest["retitled"].get(str(document), (title, titles))
        episode = Title(*titles[str(stored.episode)]) if stored.episode >= 0 else None
        return Passage(url, title, kind, captions.get(stored.anchor, ""), episode, stored)

    def outline(self, document: int) -> Outline | None:
        """Return where a document's episodes lie, if it has any."""
        outline = self._piece(document, 0)[-1]
        return Outline(*outline) if outline else None

    def _piece(self, document: int, piece: int) -> Any:
        volume = int(self._volume_starts.searchsorted(document, "right")) - 1
        piece += int(self._first_pieces[document] - self._first_pieces[self._volume_starts[volume]])
        file, slot = divmod(piece, PIECES_PER_FILE)
        rest = memoryview(self._files[f"t{self.manifest['volumes'][volume][0]}-{file}"])
        for _ in range(slot + 1):
            data, rest = _split_sized(rest)
        return _unpack(data)

    def _spelled(self, spelling: Spelling) -> Numbers:
        lists = [self._range(low, high) - offset for offset, low, high in probes(spelling)]
        return reduce(_intersection, sorted(lists, key=len)) if lists else _NOWHERE

    def _read_range(self, low: int, high: int) -> Numbers:
        first = max(0, int(self._first_keys.searchsorted(low, "right")) - 1)
        lists = []
        for number in range(first, self._first_keys.searchsorted(high)):
            keys, offsets, data = self._shard(number)
            start, end = keys.searchsorted((low, high)).tolist()
            lists.append(_positions(data, offsets[start : end + 1]))
        return _union(lists)

    def _read_shard(self, number: int) -> tuple[Numbers, Numbers, memoryview]:
        table, data = _split_sized(memoryview(self._files[f"w{number}"]))
        numbers = varint.decode(table)
        keys = self._first_keys[number] + np.cumsum(numbers[::2])
        return keys, varint.starts_of(numbers[1::2]), data


def _positions(data: memoryview, offsets: Numbers) -> Numbers:
    """Of neighbouring lists, in one pass: a single character's range has hundreds."""
    span = data[offsets[0] : offsets[-1]]
    sums: Numbers = np.cumsum(varint.decode(span))
    if len(offsets) <= 2:
        return sums
    # Where each list begins, in numbers. Its gaps count from nothing again.
    starts = np.flatnonzero(np.frombuffer(span, np.uint8) < 128).searchsorted(offsets - offsets[0])
    return _distinct(sums - np.repeat(np.append(0, sums)[starts[:-1]], np.diff(starts)))


def _unpack(data: bytes | memoryview) -> Any:
    return json.loads(zlib.decompress(data))


def _split_sized(data: memoryview) -> tuple[memoryview, memoryview]:
    end = 4 + int.from_bytes(data[:4], "little")
    return data[4:end], data[end:]


def _union(lists: list[Numbers]) -> Numbers:
    lists = [positions for positions in lists if len(positions)]
    if len(lists) < 2:
        return lists[0] if lists else _NOWHERE
    return _distinct(np.concatenate(lists))


def _distinct(positions: Numbers) -> Numbers:
    merged: Numbers = np.sort(positions)
    return merged[np.diff(merged, prepend=-1) > 0]


def _intersection(short: Numbers, long: Numbers) -> Numbers:
    if not len(short):
        return short
    nearest = long[np.minimum(long.searchsorted(short), len(long) - 1)]
    return short[np.flatnonzero(nearest == short)]
