"""The index's files, written one at a time. `docs/architecture.md` describes the format.

They depend on the documents and their order alone, never on how those were batched.
"""

import math
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice, pairwise, tee
from operator import itemgetter
from string import ascii_lowercase, digits
from typing import NamedTuple

import msgspec
import numpy as np
from isal import isal_zlib

from whywiki.config import Lenses
from whywiki.model import Record
from whywiki.search import varint
from whywiki.search.analysis import PASSAGE, PASSAGES_PER_PIECE, STAMP_BYTES
from whywiki.search.merge import Lists, Segments, merged_lists
from whywiki.search.segment import packed
from whywiki.search.snippet import MARKUP
from whywiki.search.wording import WORDING
from whywiki.text.markup import CODE_GROUPS

_MIN_SHARD_BYTES = 4096
_DOCUMENTS_PER_VOLUME = 64
_MIN_PIECES_PER_FILE = 2
# Hosts limit the files of a site. Past the larger of these two numbers, text files grow instead.
_TEXT_FILES, _TEXT_FILES_PER_DOCUMENT = 6000, 0.4
_KEY_BYTES = 3  # about what a key takes in a shard's table

File = tuple[str, bytes]


class Legend(NamedTuple):
    """What the index tells of its documents beside their text."""

    manifest: dict[str, object]
    facets: bytes


class _Checks:
    """Short checksums, by which a browser tells a file of its own build from one of another."""

    def __init__(self) -> None:
        self.by_series: defaultdict[str, list[int]] = defaultdict(list)  # `w2` is third under `w`
        self.of_all = 0

    def add(self, file: File) -> File:
        name, data = file
        self.by_series[name.rstrip(digits)].append(isal_zlib.adler32(data) >> 16)
        self.of_all = isal_zlib.crc32(data, self.of_all)
        return file


def legend_of(
    records: Sequence[Record],
    topics: Mapping[str, Sequence[str]],
    lenses: Lenses,
    decision_records: Sequence[int] = (),
) -> Legend:
    """The first documents are `records`. Then come the decisions' pages, each with its record's
    number in `decision_records`, and then all other pages.
    """
    kinds = sorted({record.kind for record in records})
    names = [(record.value("project") or "").strip("[]") for record in records]
    projects = {name: number for number, name in enumerate(sorted(set(names)))}
    manifest: dict[str, object] = {
        "projects": list(projects),
        "projectOf": [projects[name] for name in names],
        "kinds": kinds,
        "kindOf": [kinds.index(record.kind) for record in records],
        "decisionOf": decision_records,
        "lenses": lenses,
        "wording": WORDING,
        "markup": {"pattern": MARKUP.pattern, "codeGroups": CODE_GROUPS},
    }
    return Legend(manifest, packed(_facets(records, topics)))


def _pieces_per_file(passages: list[int]) -> int:
    pieces = sum(math.ceil(count / PASSAGES_PER_PIECE) for count in passages)
    files = max(_TEXT_FILES, _TEXT_FILES_PER_DOCUMENT * len(passages))
    return max(_MIN_PIECES_PER_FILE, math.ceil(pieces / files))


def text_files(segments: Segments) -> Iterator[File]:
    """Yield the files that snippets are read from. Each begins with its volume's stamp."""
    per_file = _pieces_per_file([count for segment in segments() for count in segment.passages])
    for volume, _, pieces in _volume_texts(segments):
        stamp = _stamp(pieces, per_file).to_bytes(STAMP_BYTES, "little")
        for number, start in enumerate(range(0, len(pieces), per_file)):
            data = b"".join(map(_sized, pieces[start : start + per_file]))
            yield f"t{volume}-{number}", stamp + data


def _volume_texts(segments: Segments) -> Iterator[tuple[int, int, list[memoryview]]]:
    """Yield each volume's number, how many documents it has, and their pieces."""
    marked, documents = tee(_documents(segments))
    numbered = zip(_volumes(mark for mark, _ in marked), documents, strict=True)
    for volume, own in groupby(numbered, itemgetter(0)):
        held = [pieces for _, (_, pieces) in own]
        yield volume, len(held), list(chain.from_iterable(held))


def _stamp(pieces: list[memoryview], per_file: int) -> int:
    """Return a checksum of a whole volume. One for each file would be a third of the manifest."""
    checksum = per_file
    for piece in pieces:
        checksum = isal_zlib.crc32(piece, checksum)
    return checksum


def _documents(segments: Segments) -> Iterator[tuple[int, list[memoryview]]]:
    for segment in segments():
        pieces = iter(segment.pieces)
        for mark, passages in zip(segment.marks, segment.passages, strict=True):
            yield mark, list(islice(pieces, -(-passages // PASSAGES_PER_PIECE)))


def _volumes(marks: Iterable[int]) -> Iterator[int]:
    """Each document's volume. URLs choose where one starts, so a new note renumbers no other."""
    volume, taken = 0, {0}
    for mark in marks:
        if mark % _DOCUMENTS_PER_VOLUME == 0 and mark not in taken:
            taken.add(volume := mark)
        yield volume


def word_files(segments: Segments, legend: Legend) -> Iterator[File]:
    """The shards, then the vocabulary, the facets and the manifest."""
    passages, quiet, lengths, results, cuts = [], [], [], [], []
    words: set[str] = set()
    checks = _Checks()
    for segment in segments():
        passages += segment.passages
        quiet += segment.quiet_passages
        lengths += segment.lengths
        results += segment.results
        cuts += segment.cuts
        words.update(segment.words)
    per_file = _pieces_per_file(passages)
    volumes = [(n, size, _stamp(pieces, per_file)) for n, size, pieces in _volume_texts(segments)]
    # Shards grow with the root of the text, which balances their size against their number.
    target = max(_MIN_SHARD_BYTES, 2 * math.isqrt(sum(passages) * PASSAGE))
    first_keys = []
    for number, (key, shard) in enumerate(_shards(merged_lists(segments), target)):
        first_keys.append(key)
        yield checks.add((f"w{number}", shard))
    by_letter = {letter: list(own) for letter, own in groupby(sorted(words), itemgetter(0))}
    for number, letter in enumerate(ascii_lowercase):
        yield checks.add((f"v{number}", packed(by_letter.get(letter, []))))
    yield checks.add(("facets", legend.facets))
    manifest = {
        "checks": checks.by_series,
        "shards": [key - before for before, key in pairwise([0, *first_keys])],
        "passages": passages,
        "piecesPerFile": per_file,
        "quiet": quiet,
        "results": results,
        "cuts": cuts,
        "volumes": volumes,
        # Ranking needs only a rough length, and its root is small to download.
        "roots": [math.isqrt(length // 4) + 1 for length in lengths],
    }
    whole = manifest | legend.manifest
    version = isal_zlib.crc32(msgspec.json.encode(whole), checks.of_all)
    yield "manifest", _tightly_packed(whole | {"version": version})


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
    former = {r.former_project.strip("[]"): r.repository for r in records if r.former_project}
    dates = [record.date or "" for record in records]
    return {"dates": dates, "values": values, "formerProjects": former}


def _tightly_packed(value: object) -> bytes:
    """Every first search waits for the manifest. These settings suit its long lists of numbers."""
    packer = zlib.compressobj(level=4, memLevel=6, strategy=zlib.Z_FILTERED)
    return packer.compress(msgspec.json.encode(value)) + packer.flush()


def _sized(data: bytes | memoryview) -> bytes:
    return len(data).to_bytes(4, "little") + data


def _shards(steps: Iterable[Lists], target: int) -> Iterator[tuple[int, bytes]]:
    """Cut the keys into ranges, so that a prefix or a single kanji is in few files."""
    open_shard = nothing = Lists(
        np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0, np.uint8)
    )
    done = 0
    for step in chain(steps, [nothing]):
        keys, sizes, data = map(np.concatenate, zip(open_shard, step, strict=True))
        if not len(keys):
            return
        offsets = varint.starts_of(sizes)
        filled = done + offsets[:-1] + _KEY_BYTES * np.arange(len(keys))
        opens = (np.diff(filled // target, prepend=-1) > 0) | (sizes >= target)
        gaps = np.where(opens, 0, np.diff(keys, prepend=0))
        table, table_offsets = varint.encode(np.stack((gaps, sizes), 1).ravel())
        starts = np.flatnonzero(opens).tolist()
        for a, b in pairwise([*starts, len(keys)] if step is nothing else starts):
            head = _sized(table[table_offsets[2 * a] : table_offsets[2 * b]].data)
            yield int(keys[a]), head + data[offsets[a] : offsets[b]].data
        last = starts[-1]
        open_shard, done = Lists(keys[last:], sizes[last:], data[offsets[last] :]), filled[last]
