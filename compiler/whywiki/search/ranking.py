"""Scoring documents, and finding each one's best passage. `assets/search-ranking.js` is its twin.

A score adds two views: BM25 over the document's best section, and the rarity of the terms that meet
in its best passage. A section is an episode, or the whole of a document that has none.
"""

import math
from collections.abc import Iterator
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
# Each word counts again where one of the query's next few words stands within some characters.
NEIGHBOURS, NEAR_CHARS, NEAR_WEIGHT = 3, 60, 0.15


class Scores(NamedTuple):
    matches: Numbers  # per document
    documents: Numbers
    passages: Numbers
    coverage: Numbers  # per document: the rarity of the telling terms that it holds


def score(index: Index, terms: list[Term], found: list[Numbers]) -> Scores:
    """Score every document and passage, given where each term stands."""
    size, records, lengths = len(index.quiet_starts), index.record_count, index.section_lengths
    average = lengths[: index.first_sections[records]].mean() if records else 1.0
    damping = SATURATION * (1 - LENGTH_PENALTY + LENGTH_PENALTY * lengths / average)
    said_passages = int((index.quiet_starts - index.starts[:-1])[:records].sum())
    has_any, has_required = np.full(size, not terms), np.full(size, True)
    sections, passages = np.zeros(len(lengths)), np.zeros(index.starts[-1])
    coverage = np.zeros(size)
    placed = list(zip(terms, found, strict=True))
    for term, positions in [*placed, *_meetings(placed)]:
        hit, counts = _runs(positions >> PASSAGE_BITS)
        owners = index.starts.searchsorted(hit, "right") - 1
        is_heading, is_said = hit == index.starts[owners], hit < index.quiet_starts[owners]
        present = np.bincount(owners, minlength=size) > 0
        spoken = np.bincount(owners[is_said], minlength=size) > 0
        if term.is_shown and term.is_telling:
            has_any |= present
        if term.is_required:
            has_required &= present

        # Rarity is judged by speech, since tool output holds nearly every word.
        rarity = term.weight * _rarity(int(spoken[:records].sum()), records)
        mentions = counts * np.where(is_heading, HEADING_COUNT, is_said)
        own_sections = index.section_starts.searchsorted(hit, "right") - 1
        overheard = np.repeat(present & ~spoken, np.diff(index.first_sections)) * QUIET_WEIGHT
        frequency = overheard + np.bincount(own_sections, mentions, len(lengths))
        sections += rarity * frequency * (SATURATION + 1) / (frequency + damping)
        coverage += rarity * present * term.is_telling

        rarity = term.weight * _rarity(int((is_said & (owners < records)).sum()), said_passages)
        strength = np.where(is_said, 1.0, QUIET_WEIGHT) * (counts * 1.3 / (counts + 0.3))
        passages[hit] += rarity * strength
    documents = np.maximum.reduceat(sections, index.first_sections[:-1])
    documents += PASSAGE_SHARE * np.maximum.reduceat(passages, index.starts[:-1])
    return Scores(has_any & has_required, documents, passages, coverage)


def _meetings(placed: list[tuple[Term, Numbers]]) -> Iterator[tuple[Term, Numbers]]:
    """Yield a term for each two words that are close in the query, with where they are close."""
    words = [at for term, at in placed if term.is_shown and term.is_telling and len(at)]
    for number, own in enumerate(words):
        for other in words[number + 1 : number + 1 + NEIGHBOURS]:
            is_near = other.searchsorted(own - NEAR_CHARS) < other.searchsorted(own + NEAR_CHARS)
            if is_near.any():
                yield Term((), NEAR_WEIGHT, is_shown=False, is_telling=False), own[is_near]


def rounded(value: float) -> int:
    """Keep the last bit of a logarithm from ordering the two readers differently."""
    return int(value * 1e6 + 0.5)


def _runs(ascending: Numbers) -> tuple[Numbers, Numbers]:
    starts = np.flatnonzero(np.diff(ascending, prepend=-1))
    return ascending[starts], np.diff(starts, append=len(ascending))


def _rarity(holders: int, total: int) -> float:
    return math.log(1 + (total - holders + 0.5) / (holders + 0.5))
