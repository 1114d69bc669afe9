"""The file in which an export carries its author's corrections to decisions."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

import msgspec

from whywiki.errors import SkipFile
from whywiki.model import Skip, record_id

VERSION = 1
_FILE_NAME = re.compile(r"\.whywiki-corrections-[0-9a-f]+\.json")


class ExportedDecision(msgspec.Struct, frozen=True, omit_defaults=True):
    """A decision in an exported note. Its id would not do: a note gets another in an export."""

    note: str  # from the export's folder
    mark: str = ""


class SharedEntry(msgspec.Struct, frozen=True, omit_defaults=True):
    action: str  # as in `decisions.yml`
    subject: ExportedDecision
    other: ExportedDecision | None = None  # what `into`, `by` or `despite` names
    quote: str = ""
    reason: str = ""
    title: str = ""
    outcome: str = ""
    weight: str = ""


class SharedCorrections(msgspec.Struct):
    version: int
    notes: list[str]  # all of the author's, which are all that the entries may affect
    entries: list[SharedEntry]


class _Versioned(msgspec.Struct):
    version: int


def file_name(author: str) -> str:
    return f".whywiki-corrections-{record_id(author)}.json"


def corrections_files(skips: Iterable[Skip]) -> list[str]:
    """List the paths of such files in the vault."""
    return [skip.path for skip in skips if _FILE_NAME.fullmatch(posixpath.basename(skip.path))]


def read_corrections(file: Path) -> SharedCorrections:
    """Read an export's corrections, or raise `SkipFile` with the cause."""
    try:
        text = file.read_text("utf-8-sig")
        if msgspec.json.decode(text, type=_Versioned).version > VERSION:
            raise SkipFile("written by a newer whywiki; upgrade this one", broken=True)
        return msgspec.json.decode(text, type=SharedCorrections)
    except (OSError, UnicodeDecodeError, msgspec.DecodeError) as error:
        raise SkipFile(f"damaged ({error}); export again", broken=True) from None
