"""One set of an index's files: all of a site's, or those of a run of its documents."""

import json
import zlib
from functools import lru_cache
from typing import Any, Protocol

import numpy as np

from whywiki.search import varint
from whywiki.search.analysis import PASSAGES_PER_PIECE, STAMP_BYTES
from whywiki.search.varint import Numbers

NOWHERE = np.zeros(0, np.int64)
_SHARDS_IN_MEMORY = 1024


class Files(Protocol):
    def __getitem__(self, name: str, /) -> bytes: ...


class Shelf:
    """Its documents and positions count from its own beginning."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.manifest = self.read("manifest")
        counts = np.array(self.manifest["passages"], np.int64)
        self._first_pieces = varint.starts_of(-(-counts // PASSAGES_PER_PIECE))
        self._volume_starts = varint.starts_of(
            np.array([n for _, n, _ in self.manifest["volumes"]], int)
        )
        self._first_keys = np.cumsum(np.array(self.manifest["shards"], np.int64))
        self._shard = lru_cache(_SHARDS_IN_MEMORY)(self._read_shard)

    def read(self, name: str) -> Any:
        """Return what a file of compressed JSON holds."""
        return _unpack(self._files[name])

    def piece(self, document: int, piece: int) -> Any:
        """Return a piece of a document's text."""
        volume = int(self._volume_starts.searchsorted(document, "right")) - 1
        piece += int(self._first_pieces[document] - self._first_pieces[self._volume_starts[volume]])
        file, slot = divmod(piece, self.manifest["piecesPerFile"])
        name = f"t{self.manifest['volumes'][volume][0]}-{file}"
        rest = memoryview(self._files[name])[STAMP_BYTES:]
        for _ in range(slot + 1):
            data, rest = _split_sized(rest)
        return _unpack(data)

    def positions(self, low: int, high: int) -> Numbers:
        """Return where the keys from `low` up to `high` stand, in order."""
        first = max(0, int(self._first_keys.searchsorted(low, "right")) - 1)
        lists = []
        for number in range(first, self._first_keys.searchsorted(high)):
            keys, offsets, data = self._shard(number)
            start, end = keys.searchsorted((low, high)).tolist()
            lists.append(_positions(data, offsets[start : end + 1]))
        return union(lists)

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


def union(lists: list[Numbers]) -> Numbers:
    """Join ascending lists into one without repeats."""
    lists = [positions for positions in lists if len(positions)]
    if len(lists) < 2:
        return lists[0] if lists else NOWHERE
    return _distinct(np.concatenate(lists))


def _distinct(positions: Numbers) -> Numbers:
    merged: Numbers = np.sort(positions)
    return merged[np.diff(merged, prepend=-1) > 0]
