"""Cutting a file of reflections into days, so that a new line changes one record."""

import zlib
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from whywiki.vault.reflections.parse import MAX_LINE_BYTES, row_of, when
from whywiki.vault.reflections.spellings import fields_of

MAX_ENTRIES = 100  # of one record; a busier day has several
_MAX_NAMED_LINES = 50


class Day(NamedTuple):
    """The lines of one record. It stands where a `NoteFile` does."""

    path: str  # the file's name in the wiki
    size: int
    stamp: int  # a checksum of the lines
    key: str  # such as 2026-04-08, or 2026-04-08.2 for the day's second record
    file: str  # relative to the vault, or absolute
    runs: tuple[tuple[int, int, int], ...]  # offset, size and the number of the first line
    withheld: tuple[str, ...] = ()  # the ids of its entries, or of their sessions, that stay out


class DayPart(Struct, array_like=True):
    count: int = 0
    stamp: int = 0
    runs: list[tuple[int, int, int]] = []


class Split(Struct):
    """What is known of a file's first `size` bytes. It holds no text, so it may be cached."""

    size: int = 0
    checksum: int = 0
    lines: int = 0
    is_open: bool = False  # the last line has no end yet
    days: dict[str, list[DayPart]] = {}
    faults: list[tuple[int, str]] = []

    def parts(self, path: str, file: str) -> Iterator[Day]:
        for day, parts in sorted(self.days.items()):
            for number, part in enumerate(parts, 1):
                key, size = f"{day}.{number}".removesuffix(".1"), sum(run[1] for run in part.runs)
                yield Day(path, size, part.stamp, key, file, tuple(part.runs))

    def reasons(self) -> Iterator[str]:
        yield from (f"line {line}: {cause}" for line, cause in self.faults[:_MAX_NAMED_LINES])
        if rest := self.faults[_MAX_NAMED_LINES:]:
            yield f"line {rest[0][0]}: the first of {len(rest):,} more bad lines"


def split(file: Path, zone: tzinfo, known: Split | None = None) -> Split:
    """Read only the lines after `known`, if the file still begins as it did."""
    with file.open("rb") as stream:
        checksum = 0
        left = known.size if known and not known.is_open else 0
        while left and (data := stream.read(min(left, MAX_LINE_BYTES))):
            checksum, left = zlib.crc32(data, checksum), left - len(data)
        found = known if known and not left and checksum == known.checksum else Split()
        stream.seek(found.size)
        for line in stream:
            found.lines += 1
            if not line.lstrip(b"\xef\xbb\xbf").isspace():
                _add(line, found, zone)
            found.size += len(line)
            found.checksum = zlib.crc32(line, found.checksum)
            found.is_open = not line.endswith(b"\n")
    return found


def _add(line: bytes, found: Split, zone: tzinfo) -> None:
    try:
        row = row_of(line)
    except ValueError as error:
        found.faults.append((found.lines, str(error)))
        return
    day, _ = when(row.get(fields_of(tuple(row)).get("ts", "ts")), zone)
    parts = found.days.setdefault(day or "undated", [])
    if not parts or parts[-1].count == MAX_ENTRIES:
        parts.append(DayPart())
    part = parts[-1]
    part.count, part.stamp = part.count + 1, zlib.crc32(line, part.stamp)
    offset, size, first = part.runs[-1] if part.runs else (-1, 0, 0)
    if offset + size == found.size:
        part.runs[-1] = offset, size + len(line), first
    else:
        part.runs.append((found.size, len(line), found.lines))


def read_lines(day: Day, vault: Path) -> list[tuple[int, bytes]] | None:
    """Each line with its number, or None if the file has been rewritten since it was cut."""
    lines: list[tuple[int, bytes]] = []
    stamp = 0
    with (vault / day.file).open("rb") as stream:
        for offset, size, first in day.runs:
            stream.seek(offset)
            data = stream.read(size)
            stamp = zlib.crc32(data, stamp)
            lines += enumerate(data.removesuffix(b"\n").split(b"\n"), first)
    return lines if stamp == day.stamp else None
