"""Updating a note from a log that has grown. Whatever the user changed stays as they left it."""

from contextlib import suppress

from msgspec.structs import replace

from whywiki.config import Settings
from whywiki.errors import SkipFile
from whywiki.ingest.describe import UNTIL_KEY
from whywiki.ingest.recorded import Account
from whywiki.ingest.transcript import Transcript
from whywiki.ingest.turns import update_turns
from whywiki.sources.session import Session
from whywiki.sources.values import amount, digest, seconds
from whywiki.vault.classify import WRITTEN, KindClues, classify
from whywiki.vault.note import Note
from whywiki.vault.write import FORMAT_KEY, FORMAT_VERSION, NUMBER_KEYS, with_values


def grow(
    transcript: Transcript,
    session: Session,
    values: dict[str, str],
    evidence: KindClues,
    account: Account,
    settings: Settings,
    restore: bool,
) -> None:
    """Bring the note's turns and frontmatter up to date."""
    note = Note(evidence.path, transcript.head)
    if amount(note.field(FORMAT_KEY)) > FORMAT_VERSION:
        raise SkipFile(f"{note.path} is in a newer format; upgrade whywiki", broken=True)
    until = seconds(note.field(UNTIL_KEY)) or 0
    # The note is written before the ledger, so a kill between the two leaves the ledger behind.
    is_behind = account.fields.get(UNTIL_KEY, digest(None)) != digest(note.field(UNTIL_KEY))
    if not note.field(UNTIL_KEY):  # it is ours to write, even if the user removed it
        account.fields = {key: old for key, old in account.fields.items() if key != UNTIL_KEY}
    elif is_behind:
        alike = [key for key, value in values.items() if value == note.field(key)]
        ours = [key for key in (UNTIL_KEY, *NUMBER_KEYS, *alike) if note.field(key)]
        account.fields = account.fields | {key: digest(note.field(key)) for key in ours}
    is_latest = round(session.ended or 0, 3) >= round(until, 3)
    if session.is_snapshot and not is_latest:
        session.messages = []  # the later export has told which turns stand
    update_turns(transcript, session, account, until, restore=restore)

    # The repository may have left the disk since, so only an alias renames a project.
    aliases = settings.recording.project_aliases.values()
    if note.field("project") and values.get("project") not in aliases:
        values = {key: value for key, value in values.items() if key != "project"}
    changes = {
        key: value
        for key, value in values.items()
        if is_latest and value != note.field(key) and _is_ours(key, value, note, account)
    }
    account.fields = account.fields | {key: digest(value) for key, value in changes.items()}
    written = note.evidence()
    evidence = replace(
        evidence,
        tags=written.tags,
        entry_point=changes.get("entry_point") or written.entry_point,
        written_kind=written.written_kind,
        written_auto=written.written_auto,
    )
    verdict = classify(evidence, settings.rules)
    if verdict.rule != WRITTEN and verdict.auto != written.written_auto:
        changes |= {"record_kind": verdict.kind, "record_kind_auto": verdict.auto}
    for key, value in changes.items():
        with suppress(SkipFile):  # a value that the user laid out in some other way
            transcript.head = with_values(transcript.head, {key: value})


def _is_ours(key: str, value: str, note: Note, account: Account) -> bool:
    """Tell whether we may replace a value: the user has not changed it, and nothing is lost."""
    old = note.field(key)
    if account.fields.get(key, digest(None)) != digest(old):
        return False
    if old is None:
        return True
    if key in NUMBER_KEYS:
        return not old.replace(".", "", 1).isdecimal() or float(value) > float(old)
    if key == "date":
        return value < old
    return key not in ("author", "cwd")
