"""A reading as its file holds it. Unknown keys are ignored, so a new key needs no new version."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from whywiki.model import Record
from whywiki.vault.findings import Digest, StoredPassage

VERSION = 1


class ReadDecision(Struct, kw_only=True, omit_defaults=True):
    id: Digest
    mark: Digest
    other_ids: list[Digest] = []
    title: str
    weight: Literal["major", "minor"]
    settled_by: Literal["person", "agent", "writer"]
    choice: Annotated[list[StoredPassage], Meta(min_length=1)]
    reasons: list[StoredPassage] = []
    rejected: list[StoredPassage] = []
    outcome: list[StoredPassage] = []
    topics: list[str] = []
    phrases: list[str] = []  # ways to ask for it
    # Earlier decisions, by their marks, which hold no words and are the same in an export.
    replaces: list[Digest] = []
    may_replace: list[Digest] = []
    is_compared: bool = False  # with the project's other decisions


class ReadEpisode(Struct, omit_defaults=True):
    first: str  # the anchor of its first turn
    title: str
    result: StoredPassage | None = None


class ReadingPart(Struct, kw_only=True, omit_defaults=True):
    """One answer about one record. It stands only while all that was read is unchanged."""

    written_by_model: str
    topics: list[str] = []
    episodes: list[ReadEpisode] = []
    decisions: list[ReadDecision] = []
    read: Annotated[dict[str, str], Meta(min_length=1)]  # each block's digest, by its key


class Reading(Struct):
    version: int
    parts: list[ReadingPart]


def encoded(parts: list[ReadingPart]) -> str | None:
    """Return the value for `Record.reading`."""
    return msgspec.json.encode(parts).decode() if parts else None


def parts_of(record: Record) -> list[ReadingPart]:
    """Return the parts of a loaded record's reading that still stand, masked."""
    return msgspec.json.decode(record.reading, type=list[ReadingPart]) if record.reading else []
