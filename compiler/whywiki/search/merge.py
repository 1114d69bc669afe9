"""Joining the position lists of many segments, a range of keys at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from whywiki.search import varint
from whywiki.search.analysis import PASSAGE
from whywiki.search.segment import Segment
from whywiki.search.varint import Numbers

_BYTES_PER_MARK = 10_000
_BYTES_PER_RUN = 20  # in the columns beside its gaps
_MARKS_PER_STEP = 100  # merged at a time, to stay in the processor's cache
_STEPS_PER_PASS = 60  # held in memory at a time

# Called for each pass: hundreds of segments could not all be open at once.
Segments = Callable[[], Iterable[Segment]]


class Lists(NamedTuple):
    keys: Numbers
    sizes: Numbers  # in bytes
    data: Numbers


class _Runs(NamedTuple):
    """A segment's lists for a range of keys."""

    keys: Numbers
    firsts: Numbers
    lasts: Numbers
    offsets: Numbers
    gaps: Numbers

    def between(self, low: int, high: int) -> "_Runs":
        start, end = self.keys.searchsorted((low, high))
        offsets = self.offsets[start : end + 1]
        columns = (column[start:end] for column in self[:3])
        return _Runs._make((*columns, offsets - offsets[0], self.gaps[offsets[0] : offsets[-1]]))


def merged_lists(segments: Segments) -> Iterator[Lists]:
    marks = np.sort(np.concatenate([_marks(_runs(segment)) for segment in segments()]))
    edges = [0, *np.unique(marks[_MARKS_PER_STEP::_MARKS_PER_STEP]).tolist(), 1 << 62]
    for start in range(0, len(edges) - 1, _STEPS_PER_PASS):
        own = edges[start : start + _STEPS_PER_PASS + 1]
        held, base = [], np.uint32(0)
        for segment in segments():
            keys, firsts, lasts, offsets, gaps = _runs(segment).between(own[0], own[-1])
            held.append(_Runs(keys.copy(), firsts + base, lasts + base, offsets, gaps.copy()))
            base += sum(segment.passages) * PASSAGE
        for low, high in pairwise(own):
            if found := [runs for runs in (h.between(low, high) for h in held) if len(runs.keys)]:
                yield _join(found)


def _runs(segment: Segment) -> _Runs:
    return _Runs(
        np.frombuffer(segment.keys, np.int64),
        np.frombuffer(segment.firsts, np.uint32),
        np.frombuffer(segment.lasts, np.uint32),
        np.frombuffer(segment.offsets, np.uint32),
        np.frombuffer(segment.gaps, np.uint8),
    )


def _marks(runs: _Runs) -> Numbers:
    """Keys that stand equal amounts of memory apart."""
    filled = runs.offsets + _BYTES_PER_RUN * np.arange(len(runs.offsets))
    places = np.arange(_BYTES_PER_MARK // 2, filled[-1], _BYTES_PER_MARK)
    return runs.keys.take(filled.searchsorted(places, "right") - 1)


def _join(found: list[_Runs]) -> Lists:
    """Only the first gap of a run changes; the rest is copied."""
    columns = [runs._replace(offsets=np.diff(runs.offsets)) for runs in found]
    keys, firsts, lasts, sizes, gaps = (np.concatenate(c) for c in zip(*columns, strict=True))
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    opens = np.concatenate(([True], keys[1:] != keys[:-1]))
    heads, head_offsets = varint.encode(firsts[order] - np.roll(lasts[order], 1) * ~opens)
    sources = np.stack((head_offsets[:-1] + len(gaps), varint.starts_of(sizes)[order]), 1).ravel()
    lengths = np.stack((np.diff(head_offsets), sizes[order]), 1).ravel()
    targets = varint.starts_of(lengths)
    picks = np.repeat((sources - targets[:-1]).astype(np.int32), lengths)
    picks += np.arange(len(picks), dtype=np.int32)
    list_sizes = np.diff(targets[:-1:2][opens], append=targets[-1])
    return Lists(keys[opens], list_sizes, np.concatenate((gaps, heads)).take(picks))
