"""Indexing a batch of documents. Segments are cached, and merged by `writer.py`."""

from collections.abc import Iterable

import msgspec
import numpy as np
from isal import isal_zlib
from msgspec import Struct

from whywiki.search import varint
from whywiki.search.analysis import ASTRAL_BASE, ASTRAL_SLOTS, SPACE, WORD_BASE, WORD_LETTERS
from whywiki.search.document import Document
from whywiki.search.passages import Layout
from whywiki.search.varint import Numbers
from whywiki.text import lexicon

_SPELLED_LETTERS = range(4, 25)  # shorter words have too many neighbours, and longer ones are data
_ENDINGS = [ending.encode() for ending in lexicon.listed("search.endings")]

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Without that, a quarter
# of the time here goes to faulting in fresh pages for each array. Elsewhere it does nothing.
np.empty(30_000_000, np.uint8)


class Segment(Struct):
    """Arrays travel as bytes. A key's list is its first position, then the gaps in `gaps`."""

    passages: list[int] = []  # per document: its heading, what was said, then the quiet rest
    marks: list[int] = []  # a checksum of each one's URL
    quiet_passages: list[int] = []
    cuts: list[list[int]] = []  # the passages where its later episodes begin
    lengths: list[int] = []  # per episode, or per document that has none: characters said
    results: list[int] = []  # 1 for each that reports work that was done
    words: list[str] = []  # to mend a query's spelling with
    pieces: list[memoryview] = []  # compressed text, for snippets
    keys: memoryview = memoryview(b"")  # int64, ascending
    firsts: memoryview = memoryview(b"")  # uint32
    lasts: memoryview = memoryview(b"")  # uint32
    offsets: memoryview = memoryview(b"")  # uint32, into `gaps`; one more than keys
    gaps: memoryview = memoryview(b"")


def build_segment(documents: Iterable[Document]) -> Segment:
    """Index some documents."""
    segment = Segment()
    folded: list[str] = []
    cased: list[str] = []
    for document in documents:
        layout = Layout(document)
        folded += layout.folded
        cased += layout.cased
        segment.marks.append(isal_zlib.crc32(document.card[0].encode()))
        segment.passages.append(len(layout.passages))
        segment.quiet_passages.append(layout.quiet_count)
        segment.cuts.append(layout.cuts)
        segment.lengths += layout.lengths
        segment.results.append(int(document.has_result))
        for piece in layout.pieces():
            segment.pieces.append(memoryview(packed(piece)))
    _add_postings(segment, "".join(folded), "".join(cased))
    return segment


def packed(value: object) -> bytes:
    """Return compressed JSON. At levels 1 and 2, its bytes can differ from one run to the next."""
    return isal_zlib.compress(msgspec.json.encode(value), level=3)


def _add_postings(segment: Segment, text: str, cased: str) -> None:
    wide = np.frombuffer(f"{text} ".encode("utf-32-le"), np.uint32)
    codes = wide.astype(np.uint16)
    astral = np.flatnonzero(wide > 0xFFFF)
    codes[astral] = ASTRAL_BASE + wide[astral] % ASTRAL_SLOTS
    np.maximum(codes, SPACE, out=codes)
    is_letter = codes - np.uint16(ord("a")) < 26

    pair_keys, pair_sizes, pair_positions = _group(*_pairs(codes, is_letter))
    edges = np.flatnonzero(np.diff(is_letter, prepend=False))
    starts, ends = edges[::2], edges[1::2]
    word_keys, word_positions = _words(codes, is_letter, *_with_tails(starts, ends, cased))
    word_keys, ranks = np.unique(word_keys, return_inverse=True)
    segment.words = _vocabulary(text, starts, ends, ranks[: len(starts)])
    _, word_sizes, word_positions = _group(ranks, word_positions)

    positions = np.concatenate((pair_positions, word_positions))
    bounds = varint.starts_of(np.concatenate((pair_sizes, word_sizes)))
    gaps, offsets = varint.encode(np.delete(np.diff(positions), bounds[1:-1] - 1))
    segment.keys = np.concatenate((pair_keys.astype(np.int64), word_keys)).data
    segment.firsts = positions[bounds[:-1]].data
    segment.lasts = positions[bounds[1:] - 1].data
    segment.offsets = offsets[bounds - np.arange(len(bounds))].astype(np.uint32).data
    segment.gaps = gaps.data


def _pairs(codes: Numbers, is_letter: Numbers) -> tuple[Numbers, Numbers]:
    is_space = codes == SPACE
    within_word = is_letter[:-1] & (is_letter[1:] | is_space[1:])
    positions = np.flatnonzero(~(is_space[:-1] | within_word))
    return codes[positions].astype(np.uint32) << 16 | codes[1:][positions], positions


def _with_tails(starts: Numbers, ends: Numbers, cased: str) -> tuple[Numbers, Numbers]:
    """Add the spans of `SQL` in PostgreSQL and of `Client` in HTTPClient to those of the words."""
    codes = np.frombuffer(f"{cased} ".encode("ascii", "replace"), np.uint8)
    capitals = np.flatnonzero(codes - np.uint8(ord("A")) < 26)
    before, after = codes[capitals - 1], codes[capitals + 1]
    follows_small = before - np.uint8(ord("a")) < 26
    ends_capitals = (before - np.uint8(ord("A")) < 26) & (after - np.uint8(ord("a")) < 26)
    tails = np.concatenate((capitals[follows_small | ends_capitals], _endings(starts, ends, codes)))
    tail_ends = ends[ends.searchsorted(tails, "right")]
    is_word = (tail_ends - tails >= 2) & (tail_ends - tails < _SPELLED_LETTERS.stop)
    return np.concatenate((starts, tails[is_word])), np.concatenate((ends, tail_ends[is_word]))


def _endings(starts: Numbers, ends: Numbers, codes: Numbers) -> Numbers:
    """Return where an abbreviation ends a longer word that has no capital to show it."""
    found = []
    last = codes[ends - 1]
    for ending in _ENDINGS:
        words = np.flatnonzero(last == ending[-1])
        places = ends[words] - len(ending)
        places = places[places > starts[words]]
        for offset, letter in enumerate(ending[:-1]):
            places = places[codes[places + offset] == letter]
        found.append(places)
    return np.concatenate(found)


def _vocabulary(text: str, starts: Numbers, ends: Numbers, ranks: Numbers) -> list[str]:
    """List the distinct words. `ranks` tells them apart by their first key."""
    lengths = ends - starts
    short = np.flatnonzero((lengths >= _SPELLED_LETTERS.start) & (lengths <= WORD_LETTERS))
    long = np.flatnonzero((lengths > WORD_LETTERS) & (lengths < _SPELLED_LETTERS.stop))
    one_of_each = np.full(ranks.max(initial=0) + 1, -1)
    one_of_each[ranks[short]] = short
    chosen = np.concatenate((one_of_each[one_of_each >= 0], long))
    spans = zip(starts[chosen].tolist(), ends[chosen].tolist(), strict=True)
    return sorted({text[start:end] for start, end in spans})


def _words(
    codes: Numbers, is_letter: Numbers, starts: Numbers, ends: Numbers
) -> tuple[Numbers, Numbers]:
    """Return keys and positions: each word's opening letters first, then the long ones' rest."""
    further = (ends - starts - 1) // WORD_LETTERS
    within = np.arange(further.sum()) - np.repeat(varint.starts_of(further)[:-1], further) + 1
    starts = np.concatenate((starts, np.repeat(starts, further) + within * WORD_LETTERS))
    ends = np.concatenate((ends, np.repeat(ends, further)))
    digits = np.where(is_letter, codes - np.uint16(ord("a") - 1), 0).astype(np.uint8)
    keys = np.zeros(len(starts), np.int64)
    for letter in range(WORD_LETTERS):
        keys = keys * 27 + digits[np.minimum(starts + letter, ends)]
    return keys + WORD_BASE, starts


def _group(keys: Numbers, positions: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Sort by key, then position. Return the distinct keys, their counts and the positions."""
    packed = np.empty((len(keys), 2), "<u4")
    packed[:, 0], packed[:, 1] = positions, keys
    whole = packed.view("<u8").ravel()
    whole.sort()  # one plain sort is several times faster than argsort
    if len(repeats := np.flatnonzero(whole[1:] == whole[:-1])):  # a tail at a long word's cut
        packed = np.delete(packed, repeats, axis=0)
    keys = packed[:, 1]
    starts = np.flatnonzero(np.concatenate(([len(keys) > 0], keys[1:] != keys[:-1])))
    return keys[starts], np.diff(starts, append=len(keys)), packed[:, 0]
