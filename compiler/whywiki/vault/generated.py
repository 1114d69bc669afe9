"""Reading and writing the versioned JSON files in which the vault keeps what a model wrote."""

from pathlib import Path
from typing import TypeVar

import msgspec

from whywiki.errors import SkipFile
from whywiki.files import write_atomically

T = TypeVar("T")

MAX_BYTES = 10_000_000


class _Versioned(msgspec.Struct):
    version: int


def read_generated(file: Path, shape: type[T], version: int) -> T:
    """Raise `SkipFile` with the cause, if the file is damaged or of another version."""
    try:
        if file.is_symlink() or not file.is_file() or file.stat().st_size > MAX_BYTES:
            raise SkipFile(f"not a regular file of at most {MAX_BYTES // 10**6} MB")
        text = file.read_text("utf-8-sig")
        if (found := msgspec.json.decode(text, type=_Versioned).version) != version:
            raise SkipFile(f"its format is version {found}, and this whywiki reads {version}")
        return msgspec.json.decode(text, type=shape)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError, RecursionError) as error:
        raise SkipFile(str(error)) from None


def generated_bytes(value: msgspec.Struct) -> bytes:
    """Lay a value out so that a person can read it, and its diffs."""
    return msgspec.json.format(msgspec.json.encode(value)) + b"\n"


def write_generated(file: Path, value: msgspec.Struct) -> None:
    """Write the file atomically."""
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, generated_bytes(value))
