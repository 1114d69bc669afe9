"""Which notes of the vault hold which session."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, timedelta, tzinfo
from typing import NamedTuple

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.files import TEMPORARY_PREFIX, remove_abandoned
from whywiki.ingest.describe import UNTIL_KEY
from whywiki.sources.values import digest
from whywiki.vault.conflicts import conflict_copies
from whywiki.vault.frontmatter import MAX_FRONTMATTER_CHARS
from whywiki.vault.merge import Said, holds_all
from whywiki.vault.note import Note, read_text
from whywiki.vault.scan import Scan, scan

READER_KEY = "whywiki_reader"
_OPENING_PROMPTS = 3


class Held(NamedTuple):
    path: str
    reader: str | None  # None in another tool's note
    source: str | None = None
    day: str | None = None
    same_as: str | None = None
    until: str | None = None  # when the log that it last saw ended


class Notes:
    def __init__(self, project: Project, *, writing: bool) -> None:
        self._vault = project.vault
        self.by_session: dict[str, list[Held]] = {}
        self.without_id: dict[str, Held] = {}  # by path
        self._by_day: dict[tuple[str | None, str | None], list[str]] = {}
        self.values: dict[str, str] = {}  # the titles and folders in our notes, by their hashes
        self.by_name: dict[str, Held] = {}  # those without an id, by the one in the file's name
        found = scan(project)
        if writing:
            remove_stranded(project, found)
        for entry in found.notes:
            with suppress(SkipFile, OSError):  # a build reports it
                with (self._vault / entry.path).open(encoding="utf-8", errors="replace") as file:
                    note = Note(entry.path, file.read(MAX_FRONTMATTER_CHARS))
                self._index(entry.path, note, project.settings.zone)
        # A sync tool's copy is never shown, so new turns must go to the note itself.
        copies = conflict_copies({h.path: s for s, same in self.by_session.items() for h in same})
        for same in self.by_session.values():
            same.sort(key=lambda held: held.path in copies)

    def _index(self, path: str, note: Note, zone: tzinfo) -> None:
        reader = note.field(READER_KEY)
        if note.session_id and not reader:
            self.add(note.session_id, Held(path, None))
            return
        day = note.day(zone) if note.field("date") else None
        held = Held(path, reader, note.source, day, note.field("same_as"), note.field(UNTIL_KEY))
        if note.session_id:
            self.add(note.session_id, held)
            for value in filter(None, (note.field("title"), note.field("cwd"))):
                self.values[digest(value)] = value
            return
        self.by_name[note.stem.rpartition("_")[2]] = held
        if held.source:
            self.without_id[note.path] = held
            self._by_day.setdefault((held.source, day), []).append(note.path)

    def add(self, session_id: str, held: Held) -> None:
        self.by_session.setdefault(session_id, []).append(held)

    def update(self, session_id: str, held: Held, head: str) -> None:
        """Take note of what an import has just written to one of our notes."""
        held = held._replace(until=Note(held.path, head).field(UNTIL_KEY))
        notes = {note.path: note for note in self.by_session.get(session_id, ())}
        self.by_session[session_id] = list((notes | {held.path: held}).values())

    def read(self, held: Held) -> Note:
        return Note(held.path, self.text(held.path))

    def text(self, path: str) -> str:
        try:
            return read_text(self._vault / path)
        except SkipFile as skip:  # it is reported under the log's name
            raise SkipFile(f"its note {path}: {skip}", broken=True) from None

    def near(self, source: str | None, day: str | None, taken: Iterable[str | None]) -> list[str]:
        """The id-less notes that could be this session. Time zones put them up to a day off."""
        days = [str(date.fromisoformat(day) + timedelta(n)) for n in (0, -1, 1)] if day else []
        paths = [path for near in (*days, None) for path in self._by_day.get((source, near), ())]
        unavailable = set(taken) if paths else ()
        return [path for path in paths if path not in unavailable]

    def twin(self, turns: Sequence[Said], candidates: list[str]) -> str | None:
        """The first candidate that opens as `turns` do."""
        for path in candidates:
            with suppress(SkipFile):
                if _opens_alike(turns, self.read(self.without_id[path]).turns):
                    return path
        return None


def remove_stranded(project: Project, found: Scan) -> None:
    """Remove the half-written copies of notes that a killed command left in the vault."""
    remove_abandoned(project.vault / s.path for s in found.skips if TEMPORARY_PREFIX in s.path)


def _opens_alike(ours: Sequence[Said], theirs: Sequence[Said]) -> bool:
    """Either may be the longer, and converters mix abandoned branches in, so order is ignored."""
    opening: list[Said] = []
    for role, most in (("user", _OPENING_PROMPTS), ("assistant", 1)):
        count = min(most, sum(turn.role == role for turn in theirs))
        opening += [turn for turn in ours if turn.role == role][:count]
    return any(turn.role == "user" for turn in opening) and holds_all(theirs, opening)
