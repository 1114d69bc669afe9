"""The pictures of a ChatGPT export, which stand in files beside its conversations."""

import re
import zlib
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from io import FileIO
from typing import IO
from zipfile import BadZipFile

from whywiki.sources.log import Entry, Log
from whywiki.sources.values import blocks, dig
from whywiki.sources.zips import members_beside
from whywiki.vault.pictures import MAX_PICTURE_BYTES

# As in `file-AbC.dat`, `file-AbC-photo.png` and `file_00ab-….png`.
_FILE_ID = re.compile(r"file[-_][A-Za-z0-9]+")
_PLACES = ("file*", "dalle-generations/file*", "user-*/file*", "*/image/file*")
_UNREADABLE = (OSError, EOFError, RuntimeError, BadZipFile, zlib.error)
_DRAWING_TOOLS = ("dalle.", "image_gen", "t2uay3k.")


def is_drawing(message: Entry) -> bool:
    """Tell whether a tool's message holds pictures that were drawn for the person."""
    pointers = _pointers(message)
    is_generated = any(dig(each, "metadata", "dalle", "gen_id") for each in pointers)
    name = str(dig(message, "author", "name"))
    return bool(pointers) and (is_generated or name.startswith(_DRAWING_TOOLS))


def _pointers(message: Entry) -> list[Entry]:
    parts = blocks(dig(message, "content", "parts"))
    return [part for part in parts if part.get("content_type") == "image_asset_pointer"]


class ExportedPictures:
    """Finds them in the export's zip, or in the folder that it was unpacked to."""

    def __init__(self, log: Log) -> None:
        self._log = log

    def of(self, message: Entry) -> Iterator[bytes]:
        """Yield each of a message's pictures that the export holds."""
        for pointer in _pointers(message):
            opener = self._openers.get(str(pointer.get("asset_pointer")).rpartition("/")[2])
            if not opener:
                continue
            try:
                with opener() as file:
                    yield file.read(MAX_PICTURE_BYTES + 1)
            except _UNREADABLE:  # the conversation is still worth having
                continue

    @cached_property
    def _openers(self) -> dict[str, Callable[[], IO[bytes]]]:
        files: list[tuple[str, Callable[[], IO[bytes]]]]
        if self._log.member:
            files = list(members_beside(self._log))
        else:
            paths = sorted(path for place in _PLACES for path in self._log.file.parent.glob(place))
            files = [(p.name, partial(FileIO, p)) for p in paths if not p.is_symlink()]
        return {found[0]: opener for name, opener in files if (found := _FILE_ID.match(name))}
