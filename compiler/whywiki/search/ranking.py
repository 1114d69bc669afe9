"""Scoring documents, and finding each one's best passage. `assets/search-ranking.js` is its twin.

A score adds two views: BM25 over the whole document, and the rarity of the terms that meet in
its best passage.
"""

import math
from typing import NamedTuple

import numpy as np

from whywiki.search.analysis import PASSAGE_BITS
from whywiki.search.index import Index
from whywiki.search.query import Term
from whywiki.search.varint import Numbers

SATURATION = 1.8
LENGTH_PENALTY = 0.85
HEADING_COUNT = 3.0  # a match in the title or tags counts as this many
QUIET_WEIGHT = 0.25  # of tool output and injected text
PASSAGE_SHARE = 0.7


class Scores(NamedTuple):
    matches: Numbers  # per document
    documents: Numbers
    passages: Numbers


def score(index: Index, terms: list[Term], found: list[Numbers]) -> Scores:
    size, records = len(index.lengths), index.record_count
    average = index.lengths[:records].sum() / records if records else 1.0
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * index.lengths / average)
    has_any, has_required = np.full(size, not terms), np.full(size, True)
    documents, passages = np.zeros(size), np.zeros(index.starts[-1])
    for term, positions in zip(terms, found, strict=True):
        hit, counts = _runs(positions >> PASSAGE_BITS)
        owners = index.starts.searchsorted(hit, "right") - 1
        is_heading, is_quiet = hit == index.starts[owners], hit >= index.quiet_starts[owners]
        present = np.bincount(owners, minlength=size) > 0
        if term.is_shown:
            has_any |= present
        if term.is_required:
            has_required &= present

        said = np.bincount(owners, counts * np.where(is_heading, HEADING_COUNT, ~is_quiet), size)
        frequency = np.where(said > 0, said, present * QUIET_WEIGHT)
        rarity = term.weight * _rarity(int(present[:records].sum()), records)
        documents += rarity * frequency * (SATURATION + 1) / (frequency + damping)

        total = int(index.starts[records])
        rarity = term.weight * _rarity(int(hit.searchsorted(total)), total)
        strength = np.where(is_quiet, QUIET_WEIGHT, 1.0) * (counts * 1.3 / (counts + 0.3))
        passages[hit] += rarity * strength
    documents += PASSAGE_SHARE * np.maximum.reduceat(passages, index.starts[:-1])
    return Scores(has_any & has_required, documents, passages)


def _runs(ascending: Numbers) -> tuple[Numbers, Numbers]:
    starts = np.flatnonzero(np.diff(ascending, prepend=-1))
    return ascending[starts], np.diff(starts, append=len(ascending))


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))
