"""Reading what a person asks about."""

import os
import re
from pathlib import Path
from typing import NamedTuple

_REQUEST_URL = re.compile(
    r"(?:https?://)?([\w.:-]+/[\w./-]+?)/(?:-/)?(?:pull|merge_requests)/(\d{1,9})(?:[/?#].*)?", re.I
)
_REQUEST_NUMBER = re.compile(r"[#!](\d{1,9})")
# As editors, compilers and GitHub write a place: `a.py:12`, `a.py:12:5`, `a.py:12-20`, `a.py#L12`.
_LINES = re.compile(r"(.+?)(?::|#L)(\d{1,9})(?:[-,]L?(\d{1,9})|:\d+)?:?")


class RequestAddress(NamedTuple):
    number: int
    repository: str = ""  # its host, owner and name; empty for a bare number

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]

    @property
    def owner(self) -> str:
        return self.repository.rpartition("/")[0]


class FileTarget(NamedTuple):
    file: Path
    lines: tuple[int, int] | None = None


def request_address(text: str) -> RequestAddress | None:
    """Read a pull request's URL, or its number after `#`."""
    if url := _REQUEST_URL.fullmatch(text):
        return RequestAddress(int(url[2]), url[1].lower().removeprefix("www."))
    number = _REQUEST_NUMBER.fullmatch(text)
    return RequestAddress(int(number[1])) if number else None


def place_of(text: str, folder: Path) -> FileTarget:
    """Read a file's path, with or without lines. The file need not exist."""
    lines = None
    if not os.path.lexists(folder / text) and (found := _LINES.fullmatch(text)):
        first, last = sorted((int(found[2]), int(found[3] or found[2])))
        text, lines = found[1], (first, last)
    file = Path(os.path.abspath(folder / os.path.expanduser(text)))
    # Git knows a link by its own name, so only the folders are resolved.
    return FileTarget(Path(os.path.realpath(file.parent)) / file.name, lines)
