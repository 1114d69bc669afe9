"""Bringing the vault up to date with one session."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from whywiki.config import Project
from whywiki.errors import SkipFile
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import make_private
from whywiki.ingest.describe import UNTIL_KEY, describe, evidence_of, note_path
from whywiki.ingest.forks import drop_old_replay, drop_replay
from whywiki.ingest.growth import grow
from whywiki.ingest.notes import READER_KEY, Held, Notes
from whywiki.ingest.pictures import save_pictures
from whywiki.ingest.projects import is_excluded
from whywiki.ingest.recorded import Account, Ledger
from whywiki.ingest.transcript import Transcript
from whywiki.ingest.turns import write_turns
from whywiki.model import SPOKEN, Turn, record_id
from whywiki.sources.session import Message, Session
from whywiki.sources.values import digest
from whywiki.vault.classify import KindClues, classify, strength
from whywiki.vault.frontmatter import read_block
from whywiki.vault.git import author_of
from whywiki.vault.merge import holds_all
from whywiki.vault.privacy.mentions import reflections_written
from whywiki.vault.summaries import is_summary_request
from whywiki.vault.write import FORMAT_KEY, FORMAT_VERSION, SHARED_KEY, with_values

Status = Literal["new", "updated", "unchanged", "held", "deleted", "excluded", "empty"]


class Recorder:
    """Decides and writes. Unless `writing`, it only decides."""

    def __init__(self, project: Project, *, writing: bool, restore: bool = False) -> None:
        self._project, self._settings, self._vault = project, project.settings, project.vault
        self.writing, self._restore = writing, restore
        self.notes = Notes(project, writing=writing)
        self.ledger = Ledger(self._vault, writing=writing)
        self._excluded: set[str] = set()
        self._unwritten: dict[str, bytes] = {}
        self.gaps: dict[str, int] = {}  # how many turns each note lost to an older copy of itself

    @cached_property
    def _author(self) -> str | None:
        return author_of(self._project)

    def record(self, session: Session, reader: str, kind: str | None) -> tuple[Status, str | None]:
        """Return what became of the session, and its note. `kind` is its RECORD_KIND."""
        known = self.ledger.accounts.get(session.id)
        if known and not session.parent:  # its folder may have named it, and the log has left that
            session.parent = known.parent
        if (
            not self._excluded.isdisjoint({session.id, session.parent})
            or is_excluded(session, self._settings.recording)
            or is_summary_request(m.text for m in session.messages if m.role == "user")
        ):
            self._excluded.add(session.id)
            return "excluded", None
        overlap = drop_replay(session, self.ledger)
        for holder in overlap.in_doubt:
            self._share(holder, record_id(session.id))
        if all(message.role == "system" and not message.label for message in session.messages):
            return "empty", None
        values = describe(session, self._settings, self._author)
        account = replace(known or Account(session.id), parent=session.parent)
        held = self._notes_of(session, values.get("date"), account)
        readers = {reader, session.former_reader or reader}
        own = next((note for note in held if note.reader in readers), None)
        if not own and reader in account.readers:
            own = self._reclaim(session, reader, held)
        path = own.path if own else note_path(values, reader)
        evidence = evidence_of(session, path, kind)

        status: Status
        if own:
            with self._editing(path) as transcript:
                old = transcript.encode()
                _sign(transcript, session.id, reader)
                if account.wording < session.wording:  # an older reader may have missed the fork
                    drop_old_replay(transcript, overlap.dropped, account)
                grow(transcript, session, values, evidence, account, self._settings, self._restore)
                new = transcript.encode()
                status = "unchanged" if new == old else "updated"
                if self.writing:
                    save_pictures(self._vault, session, old, new)
            self.notes.update(session.id, own, transcript.head)
            if account.missing:
                self.gaps[path] = len(account.missing)
        elif known and (reader in account.readers or not held) and not self._restore:
            return "deleted", None
        elif held and not self._holds_more(session, evidence, held):
            status, path = "held", held[0].path
        else:
            self._create(session, values, evidence, account, reader)
            status = "updated" if held else "new"
        if status != "held":
            account.readers = sorted({*account.readers, reader})
        account.wording = max(account.wording, session.wording)
        keys = account.keys.split() + [message.key for message in session.messages]
        account.keys = " ".join(dict.fromkeys(keys))
        calls = (Turn(m.role, m.text, label=m.label) for m in session.messages if m.role == "tool")
        account.reflections = sorted({*account.reflections, *reflections_written(calls)})
        for fork, messages in overlap.lent.items():
            self._take_back(fork, messages)
        self.ledger.save(account)
        return status, path

    def join_twins(self) -> None:
        """Point our notes at the id-less notes that another tool has since written or moved."""
        for session_id, held in self.notes.by_session.items():
            own = held[0]
            if len(held) > 1 or not own.reader or own.same_as in self.notes.without_id:
                continue
            nearby = self.notes.near(own.source, own.day, self._twins())
            with suppress(SkipFile):  # the next import tries again
                if nearby and (twin := self.notes.twin(self.notes.read(own).turns, nearby)):
                    with self._editing(own.path) as transcript:
                        transcript.head = with_values(transcript.head, {"same_as": twin})
                    if account := self.ledger.accounts.get(session_id):
                        self.ledger.save(replace(account, same_as=twin))

    def _twins(self) -> Iterator[str | None]:
        yield from (account.same_as for account in self.ledger.accounts.values())

    def _notes_of(self, session: Session, day: str | None, account: Account) -> list[Held]:
        held = self.notes.by_session.get(session.id, [])
        if not held and account.same_as not in self.notes.without_id:
            nearby = self.notes.near(session.source, day, self._twins())
            account.same_as = self.notes.twin(session.messages, nearby)
        twin = self.notes.without_id.get(account.same_as or "")
        return [twin, *held] if twin else held

    def _reclaim(self, session: Session, reader: str, held: list[Held]) -> Held | None:
        """Find our note after the user has removed the keys that say it is ours."""
        name = record_id(session.id)
        named = self.notes.by_name.get(name)
        for note in [*held, named] if named else held:
            if note.reader:
                continue
            transcript = Transcript(self.notes.text(note.path), self._settings.zone)
            # Another tool's note has neither our name for it nor the second of each turn.
            is_timed = any(s.slot[1] for s in transcript.match(session.messages).values())
            if is_timed or (note.path.endswith(f"_{name}.md") and transcript.sections):
                return note._replace(reader=reader)
        return None

    def _holds_more(self, session: Session, evidence: KindClues, held: list[Held]) -> bool:
        """Tell whether the log has turns, or evidence of its kind, that the notes lack."""
        if any(note.path in self._unwritten for note in held):
            return not session.is_abridged
        notes, rules = [self.notes.read(note) for note in held], self._settings.rules
        theirs = max((classify(note.evidence(), rules) for note in notes), key=strength)
        best = max(theirs, classify(evidence, rules), key=strength)
        # An agent's tool calls are its work. A chat's are only web searches.
        roles = (*SPOKEN, "tool") if session.cwd else SPOKEN
        if session.is_abridged:  # it words the replies and calls in its own way
            roles = ("user",)
        said = [message for message in session.messages if message.role in roles]
        turns = [turn for note in notes for turn in note.turns]
        return best.kind != theirs.kind or not holds_all(turns, said)

    def _create(
        self,
        session: Session,
        values: dict[str, str],
        evidence: KindClues,
        account: Account,
        reader: str,
    ) -> None:
        verdict, file = classify(evidence, self._settings.rules), self._vault / evidence.path
        account.fields = {key: digest(value) for key, value in values.items()}
        fields = values | {"record_kind": verdict.kind, "record_kind_auto": verdict.auto}
        fields |= {"same_as": account.same_as} if account.same_as else {}
        fields |= {SHARED_KEY: " ".join(account.shared_with)} if account.shared_with else {}
        fields |= {FORMAT_KEY: str(FORMAT_VERSION), READER_KEY: reader}
        ordered = dict(sorted(fields.items(), key=lambda item: item[0].startswith("whywiki_")))
        transcript = Transcript(with_values("\n## Transcript\n\n", ordered), self._settings.zone)
        write_turns(transcript, session, account)
        note = transcript.encode()
        if not self.writing:
            self._unwritten[evidence.path] = note
        elif not file.parent.resolve().is_relative_to(self._vault):
            raise SkipFile(f"{file.parent} is a link that leads out of the vault", broken=True)
        else:
            make_private(file.parent)
            save_pictures(self._vault, session, b"", note)
            if not write_atomically(file, note, only_if=lambda: not file.exists()):
                raise SkipFile(f"{evidence.path} is in the way", broken=True)
        day, until = values.get("date"), values.get(UNTIL_KEY)
        self.notes.add(
            session.id, Held(evidence.path, reader, session.source, day, account.same_as, until)
        )

    def _share(self, holder: str, other: str) -> None:
        """`other` may be the parent, so a private mark on it must reach these turns."""
        account = self.ledger.accounts[holder]
        if other in account.shared_with:
            return
        others = sorted([*account.shared_with, other])
        for transcript in self._own_notes(holder):
            transcript.head = with_values(transcript.head, {SHARED_KEY: " ".join(others)})
        self.ledger.save(replace(account, shared_with=others))

    def _own_notes(self, session_id: str) -> Iterator[Transcript]:
        for note in self.notes.by_session.get(session_id, ()):
            if note.reader:
                with self._editing(note.path) as transcript:
                    yield transcript

    def _take_back(self, fork: str, messages: list[Message]) -> None:
        """A fork that was recorded first held its parent's turns until now."""
        for transcript in self._own_notes(fork):
            transcript.remove(messages)
        account, taken = self.ledger.accounts[fork], {message.key for message in messages}
        kept = " ".join(key for key in account.keys.split() if key not in taken)
        self.ledger.save(replace(account, keys=kept))

    @contextmanager
    def _editing(self, path: str) -> Iterator[Transcript]:
        file = self._vault / path
        old = self._unwritten.get(path) or self.notes.text(path).encode()
        transcript = Transcript(old.decode(), self._settings.zone)
        yield transcript
        new = transcript.encode()
        if not self.writing or new == old:
            return
        if not write_atomically(file, new, only_if=lambda: file.read_bytes() == old):
            raise SkipFile(f"another program changed {path} meanwhile; run again", broken=True)


def _sign(transcript: Transcript, session_id: str, reader: str) -> None:
    """Put back the keys by which a build and the next import know the note."""
    fields = read_block(transcript.head).fields
    ours = {"session_id": session_id, FORMAT_KEY: str(FORMAT_VERSION), READER_KEY: reader}
    if lacking := {key: value for key, value in ours.items() if not fields.get(key)}:
        transcript.head = with_values(transcript.head, lacking)
