"""Runs of batches that are indexed together for queries, so that a new note changes one run."""

import math
import zlib
from collections.abc import Sequence

from whywiki.store.batches import Batch
from whywiki.store.cache import cache_key


def shelves_of(batches: Sequence[Batch]) -> dict[str, list[Batch]]:
    """Cut the batches into shelves, by key. As with batches, the notes' names choose the cuts.

    A query reads every shelf and a change merges one, so each should take the root of the whole.
    """
    least = 1 << math.isqrt(len(batches) // 4).bit_length()
    runs: list[list[Batch]] = [[]]
    for batch in batches:
        runs[-1].append(batch)
        last_path = batch.groups[-1][0].path if batch.groups else ""
        if len(runs[-1]) >= least and zlib.crc32(last_path.encode()) % least == 0:
            runs.append([])
    return {cache_key("shelf", [batch.key for batch in run]): run for run in runs if run}
