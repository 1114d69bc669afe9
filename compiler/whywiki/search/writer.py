"""Merging segments into the index's files. `docs/architecture.md` describes the format.

The files depend on the documents and their order alone, never on how they were batched.
"""

import math
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate, pairwise

import msgspec
import numpy as np
from isal import isal_zlib

from whywiki.config import Lenses
from whywiki.model import Record
from whywiki.search import varint
from whywiki.search.analysis import PASSAGE, PIECES_PER_FILE
from whywiki.search.segment import Segment
from whywiki.search.varint import Numbers
from whywiki.search.wording import WORDING

_BYTES_PER_STEP = 1_000_000  # merged at a time, to stay in the processor's cache
_MIN_SHARD_BYTES = 4096


def write_index(
    segments: Sequence[Segment],
    records: Sequence[Record],
    topics: Mapping[str, Sequence[str]],
    lenses: Lenses,
    decision_records: Sequence[int] = (),
) -> dict[str, bytes]:
    """The first documents of `segments` are `records`. Then come the decisions' pages, each
    with its record's number in `decision_records`, and then all other pages.
    """
    first_keys, shards = _shards(*_merge(segments))
    files = {f"w{number}": shard for number, shard in enumerate(shards)}
    pieces = [piece for segment in segments for piece in segment.pieces]
    for number, start in enumerate(range(0, len(pieces), PIECES_PER_FILE)):
        files[f"t{number}"] = b"".join(map(_sized, pieces[start : start + PIECES_PER_FILE]))
    files["facets"] = _packed(_facets(records, topics))
    kinds = sorted({record.kind for record in records})
    version = 0
    for data in files.values():
        version = isal_zlib.crc32(data, version)
    files["manifest"] = _packed(
        {
            "version": version,
            "shards": np.diff(first_keys, prepend=0).tolist(),
            "passages": [count for segment in segments for count in segment.passages],
            "quiet": [count for segment in segments for count in segment.quiet_passages],
            # Ranking needs only a rough length, and its root is small to download.
            "roots": [math.isqrt(n // 4) + 1 for segment in segments for n in segment.lengths],
            "kinds": kinds,
            "kindOf": [kinds.index(record.kind) for record in records],
            "decisionOf": decision_records,
            "lenses": lenses,
            "wording": WORDING,
        }
    )
    return files


def _facets(records: Sequence[Record], topics: Mapping[str, Sequence[str]]) -> dict[str, object]:
    values: dict[str, dict[str, list[int]]] = {}
    for number, record in enumerate(records):
        for facet, names in {
            "source": [record.source] if record.source else [],
            "author": record.properties.get("author", ()),
            "project": record.properties.get("project", ()),
            "tag": record.tags,
            "topic": topics.get(record.id, ()),
        }.items():
            by_name = values.setdefault(facet, {})
            for name in names:
                by_name.setdefault(name.strip("[]"), []).append(number)
    return {"dates": [record.date or "" for record in records], "values": values}


def _packed(value: object) -> bytes:
    return isal_zlib.compress(msgspec.json.encode(value), 3)


def _sized(data: bytes) -> bytes:
    return len(data).to_bytes(4, "little") + data


def _merge(segments: Sequence[Segment]) -> tuple[Numbers, Numbers, Numbers]:
    """Return all keys, the size of each one's list, and the lists."""
    bases = list(accumulate((sum(s.passages) * PASSAGE for s in segments), initial=0))
    sample = max(segments, key=lambda segment: segment.gaps.nbytes)
    steps = sum(segment.gaps.nbytes for segment in segments) // _BYTES_PER_STEP
    marks = np.linspace(0, sample.gaps.nbytes, steps + 1, endpoint=False)[1:]
    places = np.searchsorted(np.frombuffer(sample.offsets, np.uint32), marks, "right") - 1
    edges = [0, *np.unique(np.frombuffer(sample.keys, np.int64)[places]).tolist(), 1 << 62]
    with ThreadPoolExecutor(2) as pool:
        parts = list(pool.map(lambda span: _merge_range(segments, bases, span), pairwise(edges)))
    keys, sizes, data = (np.concatenate(column) for column in zip(*parts, strict=True))
    return keys, sizes, data


def _merge_range(
    segments: Sequence[Segment], bases: list[int], span: tuple[int, int]
) -> tuple[Numbers, Numbers, Numbers]:
    """Join each key's runs. Only the first gap of a run changes; the rest is copied."""
    columns = []
    for segment, base in zip(segments, bases, strict=False):
        own_keys = np.frombuffer(segment.keys, np.int64)
        low, high = np.searchsorted(own_keys, span)
        offsets = np.frombuffer(segment.offsets, np.uint32)[low : high + 1]
        columns.append(
            (
                own_keys[low:high],
                np.frombuffer(segment.firsts, np.uint32)[low:high] + np.uint32(base),
                np.frombuffer(segment.lasts, np.uint32)[low:high] + np.uint32(base),
                np.diff(offsets),
                np.frombuffer(segment.gaps, np.uint8)[offsets[0] : offsets[-1]],
            )
        )
    keys, firsts, lasts, sizes, gaps = (np.concatenate(c) for c in zip(*columns, strict=True))
    if not len(keys):
        return keys, keys, gaps
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    opens = np.concatenate(([True], keys[1:] != keys[:-1]))
    heads, head_offsets = varint.encode(firsts[order] - np.roll(lasts[order], 1) * ~opens)
    sources = np.stack((head_offsets[:-1] + len(gaps), varint.starts_of(sizes)[order]), 1).ravel()
    lengths = np.stack((np.diff(head_offsets), sizes[order]), 1).ravel()
    targets = varint.starts_of(lengths)
    picks = np.repeat(sources - targets[:-1], lengths) + np.arange(targets[-1])
    list_sizes = np.diff(targets[:-1:2][opens], append=targets[-1])
    return keys[opens], list_sizes, np.concatenate((gaps, heads))[picks]


def _shards(keys: Numbers, sizes: Numbers, data: Numbers) -> tuple[Numbers, list[bytes]]:
    """Cut the keys into ranges, so that a prefix or a single kanji is in few files."""
    if not len(keys):
        return keys, []
    # Shards grow with the root of the index, which balances their size against their number.
    target = max(_MIN_SHARD_BYTES, 2 * math.isqrt(len(data)))
    offsets = varint.starts_of(sizes)
    filled = (offsets[:-1] + 3 * np.arange(len(keys))) // target
    opens = (np.diff(filled, prepend=-1) > 0) | (sizes >= target)
    steps = np.where(opens, 0, np.diff(keys, prepend=0))
    table, table_offsets = varint.encode(np.stack((steps, sizes), 1).ravel())
    shards = [
        _sized(table[table_offsets[2 * a] : table_offsets[2 * b]].tobytes())
        + data[offsets[a] : offsets[b]].tobytes()
        for a, b in pairwise([*np.flatnonzero(opens).tolist(), len(keys)])
    ]
    return keys[opens], shards
