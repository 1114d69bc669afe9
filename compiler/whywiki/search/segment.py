"""Indexing a batch of documents. Segments are cached, and merged by `writer.py`."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import msgspec
import numpy as np
from isal import isal_zlib
from msgspec import Struct

from whywiki.model import SPOKEN, Record, Turn
from whywiki.search import varint
from whywiki.search.analysis import (
    ASTRAL_BASE,
    ASTRAL_SLOTS,
    PASSAGE,
    PASSAGES_PER_PIECE,
    SPACE,
    WORD_BASE,
    WORD_LETTERS,
    fold,
)
from whywiki.search.varint import Numbers

_OVERLAP = 60  # so that a match at the end of a passage is shown whole

# Once glibc has freed a block this large, it keeps smaller ones for reuse. Without that, a quarter
# of the time here goes to faulting in fresh pages for each array. Elsewhere it does nothing.
np.empty(30_000_000, np.uint8)


class Document(NamedTuple):
    """`card` is what a hit displays: url, title, date, kind (or a decision's status) and source."""

    card: tuple[str, str, str | None, str | None, str | None]
    heading: str
    turns: list[Turn]
    captions: dict[str, str]  # by anchor: what a snippet from there must be introduced as


class Segment(Struct):
    """Arrays travel as bytes. A key's list is its first position, then the gaps in `gaps`."""

    passages: list[int] = []  # per document: its heading, what was said, then the quiet rest
    marks: list[int] = []  # a checksum of each one's URL
    quiet_passages: list[int] = []
    lengths: list[int] = []  # characters said
    pieces: list[memoryview] = []  # compressed text, for snippets
    keys: memoryview = memoryview(b"")  # int64, ascending
    firsts: memoryview = memoryview(b"")  # uint32
    lasts: memoryview = memoryview(b"")  # uint32
    offsets: memoryview = memoryview(b"")  # uint32, into `gaps`; one more than keys
    gaps: memoryview = memoryview(b"")


def record_document(record: Record) -> Document:
    card = (record.url, record.title, record.date, record.kind, record.source)
    turns = record.turns
    if not record.is_transcript and record.properties:
        lines = (f"{key}: {', '.join(values)}" for key, values in record.properties.items())
        turns = [*turns, Turn("note", "\n".join(lines), turns[0].anchor)]
    return Document(card, " · ".join([record.title, *record.aliases, *record.tags]), turns, {})


def build_segment(documents: Iterable[Document]) -> Segment:
    segment = Segment()
    padded: list[str] = []
    for card, heading, turns, captions in documents:
        spoken = [turn for turn in turns if turn.role in SPOKEN]
        quiet = [turn for turn in turns if turn.role not in SPOKEN]
        opening = (spoken or turns)[0]
        passages = [(opening.anchor, opening.role, opening.text[:PASSAGE])]
        padded.append(fold(heading)[: PASSAGE - 1].ljust(PASSAGE))
        for group in (spoken, quiet):
            before = len(passages)
            for turn in group:
                folded = fold(turn.text)
                count = len(folded) // PASSAGE + 1
                padded.append(folded.ljust(count * PASSAGE))
                passages += [(turn.anchor, turn.role, text) for text in _cut(turn.text, folded)]
        segment.marks.append(isal_zlib.crc32(card[0].encode()))
        segment.passages.append(len(passages))
        segment.quiet_passages.append(len(passages) - before)
        segment.lengths.append(len(heading) + sum(len(turn.text) for turn in spoken))
        for start in range(0, len(passages), PASSAGES_PER_PIECE):
            held = passages[start : start + PASSAGES_PER_PIECE]
            piece = msgspec.json.encode([card, held, captions])
            segment.pieces.append(memoryview(isal_zlib.compress(piece, 2)))
    _add_postings(segment, "".join(padded))
    return segment


def _cut(text: str, folded: str) -> Iterator[str]:
    """Cut the text as written where the passages of its folded form begin."""
    start = done = 0
    for target in range(PASSAGE, len(folded) + 1, PASSAGE):
        end = start + PASSAGE
        if len(folded) != len(text):
            for _ in range(4):
                if not (excess := done + len(fold(text[start:end])) - target):
                    break
                end = max(start, end - excess)
            done += len(fold(text[start:end]))
        yield text[start : end + _OVERLAP]
        start = end
    yield text[start:]


def _add_postings(segment: Segment, text: str) -> None:
    wide = np.frombuffer(f"{text} ".encode("utf-32-le"), np.uint32)
    codes = wide.astype(np.uint16)
    astral = np.flatnonzero(wide > 0xFFFF)
    codes[astral] = ASTRAL_BASE + wide[astral] % ASTRAL_SLOTS
    np.maximum(codes, SPACE, out=codes)
    is_letter = codes - np.uint16(ord("a")) < 26

    pair_keys, pair_sizes, pair_positions = _group(*_pairs(codes, is_letter))
    word_keys, word_positions = _words(codes, is_letter)
    word_keys, ranks = np.unique(word_keys, return_inverse=True)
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


def _words(codes: Numbers, is_letter: Numbers) -> tuple[Numbers, Numbers]:
    edges = np.flatnonzero(np.diff(is_letter, prepend=False))
    starts, ends = edges[::2], edges[1::2]
    chunks = (ends - starts - 1) // WORD_LETTERS + 1
    within = np.arange(chunks.sum()) - np.repeat(varint.starts_of(chunks)[:-1], chunks)
    starts, ends = np.repeat(starts, chunks) + within * WORD_LETTERS, np.repeat(ends, chunks)
    digits = np.where(is_letter, codes - np.uint16(ord("a") - 1), 0).astype(np.uint8)
    keys = np.zeros(len(starts), np.int64)
    for letter in range(WORD_LETTERS):
        keys = keys * 27 + digits[np.minimum(starts + letter, ends)]
    return keys + WORD_BASE, starts


def _group(keys: Numbers, positions: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Sort by key, then position. Return the distinct keys, their counts and the positions."""
    packed = np.empty((len(keys), 2), "<u4")
    packed[:, 0], packed[:, 1] = positions, keys
    packed.view("<u8").ravel().sort()  # one plain sort is several times faster than argsort
    keys = packed[:, 1]
    starts = np.flatnonzero(np.concatenate(([len(keys) > 0], keys[1:] != keys[:-1])))
    return keys[starts], np.diff(starts, append=len(keys)), packed[:, 0]
