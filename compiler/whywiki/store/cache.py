"""Derived data on disk. Any entry may vanish or be damaged: it is then made again."""

import contextlib
import hashlib
import os
import sys
from collections.abc import Set
from functools import cache
from pathlib import Path
from typing import TypeVar

import msgspec
from isal import isal_zlib

from whywiki.config import Project
from whywiki.files import TEMPORARY_PREFIX, remove_abandoned, write_atomically

T = TypeVar("T")

_KEY_CHARS = 24
LASTING = "lasting"  # the key of entries that outlive a change to the vault
# Their output is cached.
_CHECKSUM_BYTES = 4
_LIBRARIES = ("comrak", "isal", "jinja2", "markdown_it", "math_core", "pygments", "pystemmer")
_NOT_CODE = {"__pycache__", "vendor"}  # a vendored file is large, and is only ever copied


class Cache:
    def __init__(self, project: Project) -> None:
        # Apart, so that the owner's commands and the builds do not evict each other's work.
        views = ("published", "derived") if project.is_public else ("derived", "published")
        self._folder, self._other = (project.cache_dir / view for view in views)

    def prepare(self) -> None:
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        self._folder.mkdir(exist_ok=True)
        if not (ignore := self._folder.parent / ".gitignore").exists():
            write_atomically(ignore, b"*\n", durable=False)

    def has(self, name: str) -> bool:
        return (self._folder / name).exists()

    def get(self, name: str, shape: type[T]) -> T | None:
        """Return an entry, or None if it is missing or damaged."""
        try:
            data = memoryview((self._folder / name).read_bytes())
        except OSError:
            return None
        content, checksum = data[:-_CHECKSUM_BYTES], data[-_CHECKSUM_BYTES:]
        if not content or checksum != _checksum(content):
            return None
        return msgspec.msgpack.decode(content, type=shape)

    def put(self, name: str, value: object) -> None:
        data = bytearray()
        msgspec.msgpack.Encoder().encode_into(value, data)
        data += _checksum(data)
        write_atomically(self._folder / name, data, durable=False)

    def keep_only(self, names: Set[str], *, in_other_view: bool = False) -> None:
        """Keep these entries and keys, so that a note made private leaves the cache too."""
        kept, folder = {*names, LASTING}, self._other if in_other_view else self._folder
        if not folder.is_dir():
            return
        for name in os.listdir(folder):
            if name.startswith(TEMPORARY_PREFIX):
                remove_abandoned([folder / name])
            elif kept.isdisjoint((name, name.partition(".")[0])):
                with contextlib.suppress(OSError):  # another process is at the same job
                    os.unlink(folder / name)


def cache_key(*inputs: object) -> str:
    """Name what this code would derive from `inputs`."""
    return hashlib.sha256(msgspec.msgpack.encode((_code_stamp(), inputs))).hexdigest()[:_KEY_CHARS]


def _checksum(data: bytearray | memoryview) -> bytes:
    return isal_zlib.crc32(data).to_bytes(_CHECKSUM_BYTES, "little")


@cache
def _code_stamp() -> bytes:
    """Hash the package's content, which stays the same across a pipeline's fresh installs."""
    digest = hashlib.sha256(f"{sys.version_info[:2]}".encode())
    for parent, folders, names in os.walk(Path(__file__).parents[1]):
        folders[:] = sorted(set(folders) - _NOT_CODE)
        for name in sorted(names):
            with open(f"{parent}/{name}", "rb", buffering=0) as file:
                digest.update(file.read())
    installed = os.listdir(os.path.dirname(msgspec.__path__[0]))
    digest.update(str(sorted(n for n in installed if n.lower().startswith(_LIBRARIES))).encode())
    return digest.digest()
