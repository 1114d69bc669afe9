"""One import: read the logs that changed, then record their sessions, oldest first."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from filelock import FileLock

from whywiki.config import Project
from whywiki.errors import SkipFile, WhywikiError
from whywiki.files import remove_abandoned, write_atomically
from whywiki.ingest.data_folder import data_path, make_private
from whywiki.ingest.describe import one_line
from whywiki.ingest.keep import KEPT_LOGS, Keep, keeping, kept_under
from whywiki.ingest.kept_log_repair import recover
from whywiki.ingest.kinds import checked, saved_kind
from whywiki.ingest.read_logs import ReadLog, Spooled, read_logs, workers_for
from whywiki.ingest.record import Recorder, Status
from whywiki.model import KINDS, Skip, record_id
from whywiki.progress import track
from whywiki.sources.find import READ_ERRORS, failure, find_logs
from whywiki.sources.log import Log
from whywiki.sources.session import Session
from whywiki.sources.spool import Spool, temporary_spool
from whywiki.sources.values import digest
from whywiki.vault.git import refuse_committed_vault

_READERS_VERSION = 3  # raise it when a reader learns something, so that logs are read again


class Outcome(NamedTuple):
    status: Status
    session_id: str
    source: str
    path: str | None
    log: str


class Report(msgspec.Struct):
    outcomes: list[Outcome] = []
    unchanged_logs: int = 0
    skips: list[Skip] = []
    faults: dict[str, Counter[str]] = {}  # by log
    gaps: dict[str, int] = {}  # how many turns each note lost to an older copy of itself

    def gap_messages(self) -> list[str]:
        """Say which notes have lost turns, and how to get them back."""
        return [
            f"{path}: an older copy of this note was put back, so {count} of its turns are "
            "missing. Run the import again with --restore to bring them back."
            for path, count in self.gaps.items()
        ]


class _Seen(NamedTuple):
    """A log as it was last imported."""

    stamp: str
    sessions: list[str]
    readers_version: int = 0


def import_logs(
    project: Project,
    found: Iterable[Log | Skip],
    *,
    kind: str = "",
    writing: bool = True,
    restore: bool = False,
    completing: bool = False,
) -> Report:
    """`kind` is RECORD_KIND for these logs. `restore` brings back deleted records.

    With `completing`, notes that older readers wrote are completed from their kept logs.
    """
    state = data_path("vaults", record_id(str(project.vault)))
    if writing:
        refuse_committed_vault(project)
    with _our_turn(state) if writing else temporary_spool() as spool:
        run = _Run(project, Recorder(project, writing=writing, restore=restore), spool, kind)
        with suppress(FileNotFoundError, msgspec.DecodeError):
            run.seen = msgspec.json.decode(
                (state / "seen.json").read_bytes(), type=dict[str, _Seen]
            )
        run.record_all(list(read_logs(run.changed(found, force=bool(kind or restore)), spool)))
        if completing:
            run.complete_from_kept_logs()
        if writing:
            write_atomically(state / "seen.json", msgspec.json.encode(run.seen), durable=False)
    return run.report


@contextmanager
def _our_turn(state: Path) -> Iterator[Spool]:
    with FileLock(make_private(state) / "lock"):
        remove_abandoned(state.iterdir())
        with temporary_spool(state) as spool:
            yield spool


class _Run:
    def __init__(self, project: Project, recorder: Recorder, spool: Spool, kind: str) -> None:
        lenses = project.settings.lenses
        self._kinds = {*KINDS, *lenses.why, *lenses.outcome}
        self._kind = checked(kind, self._kinds)
        self._settings = digest(
            _READERS_VERSION, project.settings.rules, project.settings.recording
        )
        self._recorder, self._spool = recorder, spool
        self.seen: dict[str, _Seen] = {}
        self.report = Report()

    def changed(self, found: Iterable[Log | Skip], *, force: bool) -> list[Log]:
        logs = []
        for log in found:
            if isinstance(log, Skip):
                self.report.skips.append(log)
                continue
            seen = None if force else self.seen.get(_name(log))
            if seen and seen.stamp == self._stamp(log, seen.sessions):
                self.report.unchanged_logs += 1
            else:
                logs.append(log)
        return logs

    def record_all(self, readings: list[ReadLog]) -> None:
        report = self.report
        report.skips += [reading.failure for reading in readings if reading.failure]
        report.faults = {str(r.log): r.faults for r in readings if r.faults}
        waiting = _oldest_first(readings)
        failed = {skip.path for skip in report.skips}  # the next import tries these again
        sessions: dict[str, list[str]] = {}
        failures: list[Skip] = []
        is_large = workers_for([reading.log for reading in readings]) > 1
        with keeping(failures, in_background=is_large) as keep:
            for spooled, log in track(waiting, len(waiting), "Recording"):
                try:
                    session = self._session(spooled, log)
                    self._record(session, spooled, log, keep)
                    sessions.setdefault(str(log), []).append(session.id)
                except READ_ERRORS as error:
                    failures.append(failure(log, error))
        report.skips += failures
        failed |= {skip.path for skip in failures}
        self._recorder.join_twins()
        report.gaps = self._recorder.gaps
        failed |= {outcome.log for outcome in report.outcomes if outcome.path in report.gaps}
        for log in (reading.log for reading in readings if str(reading.log) not in failed):
            held = sessions.get(str(log), [])
            self.seen[_name(log)] = _Seen(self._stamp(log, held), held, _READERS_VERSION)

    def complete_from_kept_logs(self) -> None:
        """Read once the kept log of each note whose own log today's readers have not seen.

        Every vault shares the kept logs, so no session is recorded that this one lacks.
        """
        current = [seen for seen in self.seen.values() if seen.readers_version == _READERS_VERSION]
        done = {session for seen in current for session in seen.sessions}
        done |= {outcome.session_id for outcome in self.report.outcomes}
        noted = self._recorder.notes.by_session
        stale = {s for s in noted if s not in done and self._recorder.ledger.has(s)}
        folders = (data_path(KEPT_LOGS, record_id(session)) for session in sorted(stale))
        found = (log for folder in folders if folder.is_dir() for log in find_logs(folder))
        readings = list(read_logs([log for log in found if isinstance(log, Log)], self._spool))
        self.report.skips += [reading.failure for reading in readings if reading.failure]
        with keeping(self.report.skips, in_background=False) as keep:
            for spooled, log in _oldest_first(readings):
                try:
                    session = self._session(spooled, log)
                    if session.id in stale:
                        self._record(session, spooled, log, keep)
                        self.seen[f"kept {record_id(session.id)}"] = _Seen(
                            "", [session.id], _READERS_VERSION
                        )
                except READ_ERRORS as error:
                    self.report.skips.append(failure(log, error))

    def _session(self, spooled: Spooled, log: Log) -> Session:
        session: Session = self._spool.take(spooled.place)
        session.id, session.parent = one_line(session.id), one_line(session.parent or "") or None
        if not session.id:
            raise SkipFile("a session's id is blank", broken=True)
        if log.facts is None and (filed_under := kept_under(log)):
            recover(session, filed_under, self._recorder.ledger, self._recorder.notes)
        return session

    def _record(self, session: Session, spooled: Spooled, log: Log, keep: Keep) -> None:
        status, path = self._recorder.record(session, spooled.reader, self._kind_of(session, log))
        self.report.outcomes.append(Outcome(status, session.id, session.source, path, str(log)))
        if self._recorder.writing and path:
            keep(log, session)

    def _kind_of(self, session: Session, log: Log) -> str | None:
        try:
            return self._kind or checked(saved_kind(session.id), self._kinds)
        except WhywikiError as error:  # the session is recorded all the same
            self.report.skips.append(Skip(str(log), f"{error}; ignored", broken=True))
            return None

    def _stamp(self, log: Log, sessions: list[str]) -> str:
        """Changes with the log, the settings, and the notes that its sessions have."""
        notes, ledger = self._recorder.notes.by_session, self._recorder.ledger
        held = [
            (sorted(note.until or "" for note in notes.get(s, ())), ledger.has(s), saved_kind(s))
            for s in sessions
        ]
        return digest(log.stamp, self._settings, held)


def _oldest_first(readings: list[ReadLog]) -> list[tuple[Spooled, Log]]:
    waiting = [(spooled, reading.log) for reading in readings for spooled in reading.sessions]
    return sorted(waiting, key=lambda pair: (pair[0].is_abridged, pair[0].started, pair[0].times))


def _name(log: Log) -> str:
    return digest(log.file.absolute(), log.member)
