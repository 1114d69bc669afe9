"""One log, wherever it is stored, as a stream of JSON objects."""

import io
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO, Any, NamedTuple

import msgspec

from whywiki.errors import SkipFile

MAX_ENTRY_SIZE = 64_000_000  # bytes of a line, or characters of an item in an array
MAX_LOG_BYTES = 16_000_000_000
MAX_PACKING_RATIO = 1_000
_ALWAYS_UNPACKED = 200_000_000
BESIDE_FILE = ".beside.json"  # holds a kept log's `facts`
_CHUNK = 1 << 20
_BUFFER_BYTES = 1 << 16
_OPENING_CHARS = 1 << 16
ARRAY_OPENING = re.compile(r'\s*(?:\{\s*"conversations"\s*:\s*)?\[(?=\s*[{\]])')
_BETWEEN_VALUES = re.compile(r"[\s,]*")
_STRUCTURE = re.compile(r'\\.|["{}\[\]]', re.S)

Entry = dict[str, Any]


class Log(NamedTuple):
    """A file, a member of a zip, or one session of a database."""

    file: Path
    member: str
    stamp: str  # changes whenever the content may have
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    facts: Entry | None = None  # what its container knows, or what stood beside a kept log

    def __str__(self) -> str:
        return f"{self.file}:{self.member}" if self.member else str(self.file)

    @property
    def path(self) -> Path:
        return self.file / self.member.lstrip("/")

    @property
    def stem(self) -> str:
        return self.path.name.partition(".json")[0]

    def opening(self, length: int = _OPENING_CHARS) -> str:
        """Return the log's first lines, which tell apart programs that share a format."""
        with self.stream() as stream:
            return _as_text(stream).read(length)

    @contextmanager
    def stream(self) -> Iterator[IO[bytes]]:
        """Open the log, and refuse to read on if it unpacks to more than any real one would."""
        with self.open() as stream:
            yield io.BufferedReader(_Bounded(stream, unpacking_limit(self.file)), _BUFFER_BYTES)


def _as_text(stream: IO[bytes]) -> IO[str]:
    return io.TextIOWrapper(stream, "utf-8-sig", errors="surrogateescape", newline="\n")


def unpacking_limit(file: Path) -> int:
    return min(MAX_LOG_BYTES, max(_ALWAYS_UNPACKED, MAX_PACKING_RATIO * file.stat().st_size))


def too_large(limit: int) -> SkipFile:
    return SkipFile(f"unpacks to more than {limit // 10**6:,} MB", broken=True)


class _Bounded(io.RawIOBase):
    def __init__(self, stream: IO[bytes], limit: int) -> None:
        self._stream, self._limit, self._read = stream, limit, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        self._read += len(data)
        if self._read > self._limit:
            raise too_large(self._limit)
        buffer[: len(data)] = data
        return len(data)


def json_lines(stream: IO[bytes], faults: Counter[str]) -> Iterator[Entry | None]:
    """Yield each line's object, or None for a line that holds none."""
    while line := stream.readline(MAX_ENTRY_SIZE):
        entry = None
        if len(line) == MAX_ENTRY_SIZE and not line.endswith(b"\n"):
            while line and not line.endswith(b"\n"):
                line = stream.readline(_CHUNK)
            faults[f"line over {MAX_ENTRY_SIZE // 10**6} MB"] += 1
        elif line.startswith(b"{") or line.decode("utf-8-sig", "replace").strip():
            try:
                entry = _decode(line, faults)
                if not isinstance(entry, dict):
                    raise ValueError
            except RecursionError:
                faults["line nested too deeply"] += 1
            except ValueError:
                entry = None
                faults["broken line" if line.endswith(b"\n") else "half-written last line"] += 1
        yield entry


def _decode(line: bytes, faults: Counter[str]) -> Any:
    try:
        return msgspec.json.decode(line)
    except ValueError:  # the slower parser also takes lone surrogates and NaN
        text = line.decode(errors="surrogateescape")
    entry = json.loads(text.lstrip("\0\ufeff"), strict=False)
    _count_undecoded(text, faults)
    return entry


def _count_undecoded(text: str, faults: Counter[str]) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        faults["text that is not UTF-8"] += 1
    return text


def json_values(stream: IO[bytes], faults: Counter[str]) -> Iterator[Entry | None]:
    """Yield the items of an array, or objects that follow each other, one in memory at a time."""
    text, decode = _as_text(stream), json.JSONDecoder(strict=False).raw_decode
    buffer = _count_undecoded(text.read(_CHUNK), faults)
    array = ARRAY_OPENING.match(buffer)
    position = array.end() if array else 0
    while True:
        position = gap.end() if (gap := _BETWEEN_VALUES.match(buffer, position)) else position
        if buffer.startswith("]", position):
            return
        try:
            value, position = decode(buffer, position)
        except (ValueError, RecursionError) as error:
            buffer, position = buffer[position:], 0
            more = text.read(min(max(_CHUNK, len(buffer)), MAX_ENTRY_SIZE - len(buffer)))
            if not more or isinstance(error, RecursionError):
                if (rest := _after_value(buffer + more, text)) is None:
                    if buffer or array:
                        faults["broken or cut JSON, with all that follows it"] += 1
                    return
                faults["broken, oversized or too deeply nested item"] += 1
                buffer = rest
                continue
            buffer += _count_undecoded(more, faults)
            continue
        if isinstance(value, dict):
            yield value
        else:
            faults["item that is no object"] += 1


def _after_value(buffer: str, text: IO[str]) -> str | None:
    """Pass over an object or array by its brackets. Return the text read past it, if it ends."""
    if not buffer.startswith(("{", "[")):
        return None
    depth, in_string = 0, False
    while buffer:
        end = 0
        for token in _STRUCTURE.finditer(buffer):
            end = token.end()
            if token[0] == '"':
                in_string = not in_string
            elif not in_string and len(token[0]) == 1:
                depth += 1 if token[0] in "{[" else -1
                if not depth:
                    return buffer[end:]
        half_escape = "\\" if buffer[end:].endswith("\\") else ""
        more = text.read(_CHUNK)
        buffer = more and half_escape + more
    return None
