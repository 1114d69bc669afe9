"""A loaded record written as a note again. It holds only what a published page would."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePosixPath

import yaml
from msgspec.structs import replace

from whywiki.model import Record, record_id
from whywiki.vault.calls.stored import stored_facts
from whywiki.vault.classify import UNDECIDED, WRITTEN, Verdict
from whywiki.vault.findings import VERSION, VERSION_KEY, block_of
from whywiki.vault.privacy.masking import MASKS, Masker
from whywiki.vault.turns import ANCHOR_LETTERS, DETAIL_SEPARATOR
from whywiki.vault.write import (
    FORMAT_KEY,
    FORMAT_VERSION,
    REPOSITORY_KEY,
    SHARED_KEY,
    heading,
    stored_text,
)

_NOT_ON_WINDOWS = re.compile(r'[<>:"|?*\\\x00-\x1f]')


def portable(path: str) -> str:
    """Replace what Windows refuses in a path: one such name stops a whole checkout."""
    return _NOT_ON_WINDOWS.sub("_", path)


def note_name(record: Record, *, is_linked: bool) -> str:
    """Name an exported note. A session's own name may quote a prompt that is now hidden."""
    path = PurePosixPath(record.shown_path)
    if record.is_transcript and not is_linked:
        path = path.with_name(f"{record.date or 'undated'}_{record.id}.md")
    return portable(path.as_posix())


def _session(record: Record) -> str | None:
    """Return the session id to write. A masked one may stand for two, so the record's is used."""
    is_masked = any(mark in (record.session_id or "") for mark in MASKS)
    return record.id if is_masked else record.session_id


def note_text(record: Record, author: str, parent: Record | None, mask: Masker) -> str:
    """Write a record as a note. Frontmatter with no value is left out."""
    stem = PurePosixPath(record.shown_path).stem
    is_guess = record.rule not in (WRITTEN, UNDECIDED.rule)
    is_renamed = portable(stem) != stem and not record.is_transcript
    same_as = None
    if author and record_id(record.session_id or "") != record.id:
        # The shared wiki makes the id from this: two people may both have a `todo.md`.
        same_as = f"{record_id(author)}/{record.id}"
    properties = {key: v[0] if len(v) == 1 else v for key, v in _as_written(record).items()}
    fields = {
        "title": record.written_title or record.title,
        "date": record.date,
        "source": record.source,
        "session_id": _session(record),
        "same_as": same_as,
        "parent_session": parent and _session(parent),
        "record_kind": record.kind,
        "record_kind_auto": Verdict(record.kind, record.rule).auto if is_guess else None,
        "tags": record.tags,
        "aliases": [*record.aliases, stem] if is_renamed else record.aliases,
        "author": mask(author) if record.is_transcript else None,
        **properties,
        REPOSITORY_KEY: record.repository,
        SHARED_KEY: " ".join(record.shared_with),
        FORMAT_KEY: FORMAT_VERSION,
        VERSION_KEY: VERSION if record.findings else None,
    }
    head = yaml.safe_dump(
        {key: value for key, value in fields.items() if value},
        allow_unicode=True,
        sort_keys=False,
        width=10**9,
    )
    blocks = [*_body(record), block_of(record.findings)] if record.findings else _body(record)
    return f"---\n{head}---\n\n" + "\n\n".join(blocks) + "\n"


def _as_written(record: Record) -> dict[str, list[str]]:
    """Return the properties with the project's name in the note, which a team's filters go by."""
    if not record.former_project:
        return record.properties
    projects = [record.former_project, *record.properties["project"][1:]]
    return record.properties | {"project": projects}


def _body(record: Record) -> Iterator[str]:
    spoken = [turn for turn in record.turns if turn.role != "note"]
    if spoken:
        yield f"# {record.written_title or record.title}"
    yield from (turn.text for turn in record.turns if turn.role == "note")
    if spoken:
        yield "## Transcript"
    numbers: Counter[str] = Counter()
    for turn in spoken:
        numbers[turn.role] += 1
        line = heading(turn, numbers[turn.role])
        if turn.anchor != f"{ANCHOR_LETTERS[turn.role]}{numbers[turn.role]}":
            line += f"{DETAIL_SEPARATOR}{{#{turn.anchor}}}"
        if turn.is_reduced and turn.facts:
            turn = replace(turn, text=stored_facts(turn.facts))
        yield from (line, stored_text(turn))
