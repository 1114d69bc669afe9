"""Unsigned LEB128 numbers, a whole array at a time."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[Any]


def encode(values: Numbers) -> tuple[Numbers, Numbers]:
    """Return the bytes, and the offset of each value in them followed by their length."""
    sizes = np.ones(len(values), np.uint8)
    for bits in range(7, int(values.max(initial=0)).bit_length(), 7):
        sizes += values >= 1 << bits
    offsets = starts_of(sizes)
    data = np.empty(offsets[-1], np.uint8)
    places = offsets[:-1]
    while len(values):
        more = values > 127
        data[places] = values.astype(np.uint8) | (more.view(np.uint8) << 7)
        longer = np.flatnonzero(more)
        values, places = values[longer] >> 7, places[longer] + 1
    return data, offsets


def decode(data: bytes | memoryview) -> Numbers:
    raw = np.frombuffer(data, np.uint8)
    if not len(raw):
        return np.zeros(0, np.int64)
    bounds = np.concatenate(([0], np.flatnonzero(raw < 128) + 1))
    shifts = 7 * (np.arange(len(raw)) - np.repeat(bounds[:-1], np.diff(bounds)))
    return np.add.reduceat((raw & 127).astype(np.int64) << shifts, bounds[:-1])


def starts_of(sizes: Numbers) -> Numbers:
    """Where each of these sizes begins when they are laid end to end, and where the last ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets
