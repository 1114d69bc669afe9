"""The one door from files to records. What comes out is classified, withheld and masked."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from whywiki.config import Project, Settings
from whywiki.errors import SkipFile, WhywikiError
from whywiki.model import Record, Skip, record_id
from whywiki.vault.calls.facts import add_facts, reduce_to_facts
from whywiki.vault.classify import classify
from whywiki.vault.dates import parse_day
from whywiki.vault.findings import VERSION_KEY, Findings, encode, read_findings, split_block, vetted
from whywiki.vault.merge import merge_records
from whywiki.vault.note import Note, first_line, read_text
from whywiki.vault.privacy.filters import held_back
from whywiki.vault.privacy.hidden import without_hidden
from whywiki.vault.privacy.masking import MASKS, SECRET, Masker, masker_of
from whywiki.vault.privacy.mentions import TiedRecord, WithheldNames
from whywiki.vault.privacy.repeats import cut_from_twins, mask_repeats
from whywiki.vault.readings.own_session import leave_out_distilling
from whywiki.vault.scan import Around, NoteFile
from whywiki.vault.speech.injected import opens_injected
from whywiki.vault.summaries import is_summary_request
from whywiki.vault.workspaces import outside_file
from whywiki.vault.write import REPOSITORY_KEY, SHARED_KEY

PRIVATE = "marked private"
_MAX_TITLE_CHARS = 300
_OUR_PREFIX = "whywiki_"

# Either a field of the record already, or another program's bookkeeping.
_NOT_PROPERTIES = {
    *("alias", "aliases", "date", "session_id", "tag", "tags", "title"),
    *("record_kind", "record_kind_auto", "classification_rule", "same_as", "private", "publish"),
    *("cssclass", "cssclasses", "msg_count", "parent_session", "summary_refreshed_at"),
    *("last_message_hash", "transcript_hash"),
}


def load(
    vault: Path, paths: Sequence[str], project: Project, around: Around | None = None
) -> TiedRecord | Skip:
    """Load the record that one note holds, or that several notes of one session hold together."""
    notes, mask = [], masker_of(project.settings)
    stored: dict[Note, Findings] = {}  # of the notes that hold only cited passages
    names = around and WithheldNames(around.withheld, around.shown)
    for path in paths:
        try:
            text, block = split_block(read_text(outside_file(project, path) or vault / path))
            notes.append(note := Note(path, text, clean=mask, withheld=names))
        except SkipFile as skip:
            return Skip("", str(skip), skip.broken, list(filter(None, [skip.withheld_id])))
        if note.is_private:
            return _withheld(note, PRIVATE)
        if is_summary_request(turn.text for turn in note.turns if turn.role == "user"):
            return Skip("", "a request that whywiki distill sent")
        if VERSION_KEY in note.fields:
            try:
                stored[note] = read_findings(block, note.field(VERSION_KEY))
            except SkipFile as skip:
                return replace(_withheld(note, str(skip)), broken=True)
    records = [_record(note, project.settings) for note in notes]
    for note in notes if len(notes) > 1 else ():
        cut_from_twins(note, records)
    # Cited passages add nothing to a whole note of the same session.
    whole = [record for record, note in zip(records, notes, strict=True) if note not in stored]
    merged = merge_records(whole or records[:1])
    mask_repeats(merged, [*notes, *_notes_with_spans(vault, around or Around(), project)], mask)
    if not whole:
        merged.findings = encode(vetted(stored[notes[0]], merged, partial(_clean, mask=mask)))
    if project.is_filtered and project.settings.mask:  # inline tags were read after masking
        notes = [Note(p, read_text(outside_file(project, p) or vault / p)) for p in paths]
    if project.is_filtered and (reason := held_back(_unmasked(merged, notes), project)):
        return _withheld(notes[0], reason)
    add_facts(merged)
    leave_out_distilling(merged)
    if project.is_public:
        _abridge(merged, project, has_spans=any(note.spans for note in notes))
    return merged


def _abridge(record: TiedRecord, project: Project, *, has_spans: bool) -> None:
    """Take out what only the owner may see, and note whether there was any."""
    whole = replace(record, turns=[replace(turn) for turn in record.turns])
    # Nothing can read a picture, so one may show what a private span says.
    if project.hides_pictures or has_spans:
        for turn in record.turns:
            turn.pictures = []
    if project.is_reduced:
        reduce_to_facts(record)
    record.is_abridged = record != whole


def _withheld(note: Note, reason: str) -> Skip:
    ids = [note.id, record_id(note.session_id or note.path)]
    return Skip("", reason, withheld_ids=ids + note.reflections)


def _unmasked(record: Record, notes: list[Note]) -> Record:
    """A filter may name an author by an address, or a tag by a word, that masking hides."""
    fields = {key: values for note in reversed(notes) for key, values in note.fields.items()}
    tags = [tag for note in notes for tag in note.tags]
    return replace(record, path=notes[0].path, source=notes[0].source, tags=tags, properties=fields)


def _notes_with_spans(vault: Path, around: Around, project: Project) -> Iterator[Note]:
    for entry in around.spans:
        try:
            file = outside_file(project, entry.path) or vault / entry.path
            yield _read_once(file, entry, masker_of(project.settings))
        except SkipFile:
            raise WhywikiError(
                f"{entry.path} changed while it was being read. Run again."
            ) from None


@lru_cache(4)
def _read_once(file: Path, entry: NoteFile, mask: Masker) -> Note:
    """A session may have a hundred sub-agents, and each needs its spans."""
    return Note(entry.path, read_text(file), clean=mask)


def _clean(value: str, mask: Masker) -> str:
    return mask(without_hidden(value))


def _record(note: Note, settings: Settings) -> TiedRecord:
    mask = masker_of(settings)
    clean = partial(_clean, mask=mask)
    kind, rule = classify(note.evidence(), settings.rules)
    source, parent = note.source, note.field("parent_session")
    if parent == note.session_id:  # as version 0.2 wrote it after a revert in Codex
        parent = None
    aliases = note.fields.get("aliases", []) + note.fields.get("alias", [])
    return TiedRecord(
        id=note.id,
        shown_path=mask(note.path),
        title=_title(note, mask),
        date=note.day(settings.zone),
        source=source and clean(source),
        session_id=note.session_id and mask(note.session_id),
        authors_id=note.authors_id,
        kind=clean(kind),
        rule=clean(rule),
        tags=[clean(tag) for tag in note.tags],
        aliases=[clean(alias) for alias in aliases],
        properties={
            clean(key): [_property(key, value, mask) for value in values]
            for key, values in note.fields.items()
            if values
            and key not in _NOT_PROPERTIES
            and not key.startswith(_OUR_PREFIX)
            and not (key == "source" and source)
        },
        parent_id=parent and record_id(parent),
        shared_with=(note.field(SHARED_KEY) or "").split(),
        repository=clean(note.field(REPOSITORY_KEY) or "").lower() or None,
        is_transcript=note.is_transcript,
        is_imported=any(key.startswith(_OUR_PREFIX) for key in note.fields),
        warnings=_warnings(note, settings),
        turns=note.turns,
        names=note.names,
        reflections=note.reflections,
        hidden_reflections=note.hidden_reflections,
        has_spans=bool(note.spans),
    )


def _title(note: Note, mask: Masker) -> str:
    title = _clean(note.field("title") or "", mask).strip()
    title = title or note.inferred_title() or mask(note.stem)
    if note.is_transcript:
        prompt = first_line(note.first_prompt)
        # A title cut from the prompt may end in the middle of a secret, too short to be known.
        parting = next(
            (n for n, (a, b) in enumerate(zip(title, prompt, strict=False)) if a != b), len(prompt)
        )
        if opens_injected(title) or prompt.startswith(MASKS, parting):
            title = prompt or title
    return " ".join(title.split())[:_MAX_TITLE_CHARS]


def _property(key: str, value: str, mask: Masker) -> str:
    """Mask a value beside its key: `password: …` is only a secret as a pair."""
    _, separator, masked = _clean(f"{key}: {value}", mask).partition(f"{key}: ")
    return masked if separator else SECRET


def _warnings(note: Note, settings: Settings) -> list[str]:
    warnings = [note.block.fault] if note.block.fault else []
    written = note.field("date")
    if written and written.lower() != "unknown" and not parse_day(written, settings.zone):
        shown = _clean(written, masker_of(settings))
        warnings.append(f"date {shown!r} is not one clear day; write YYYY-MM-DD")
    return warnings
