"""One import: read the logs that changed, then record their sessions, oldest first."""

from array import array
from collections import Counter
from collections.abc import Iterable
from contextlib import closing, nullcontext, suppress
from typing import NamedTuple

import msgspec
from filelock import FileLock

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.ingest.describe import one_line
from whywiki.ingest.folders import data_path, make_private
from whywiki.ingest.git import refuse_committed_vault
from whywiki.ingest.keep import keep
from whywiki.ingest.kinds import checked, saved_kind
from whywiki.ingest.record import Recorder, Status
from whywiki.model import KINDS, Skip
from whywiki.progress import track
from whywiki.sources.find import READ_ERRORS, failure
from whywiki.sources.log import Log
from whywiki.sources.session import Session, digest
from whywiki.sources.spool import Spool
from whywiki.sources.table import read_log
from whywiki.vault.note import record_id

_READERS_VERSION = 1  # raise it when a reader learns something, so that logs are read again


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


class _Seen(NamedTuple):
    """A log as it was last imported."""

    stamp: str
    sessions: list[str]


class _Waiting(NamedTuple):
    started: float
    times: "array[float]"
    place: int  # in the spool
    reader: str
    log: Log


def import_logs(
    project: Project,
    found: Iterable[Log | Skip],
    *,
    kind: str = "",
    writing: bool = True,
    restore: bool = False,
) -> Report:
    """`kind` is RECORD_KIND for these logs. `restore` brings back deleted records."""
    state = data_path("vaults", record_id(str(project.vault)))
    if writing:
        refuse_committed_vault(project)
        make_private(state)
    with FileLock(state / "lock") if writing else nullcontext(), closing(Spool()) as spool:
        run = _Run(project, Recorder(project, writing=writing, restore=restore), spool, kind)
        with suppress(FileNotFoundError, msgspec.DecodeError):
            run.seen = msgspec.json.decode(
                (state / "seen.json").read_bytes(), type=dict[str, _Seen]
            )
        items = list(found)
        for item in track(items, len(items), "Reading"):
            if isinstance(item, Skip):
                run.report.skips.append(item)
            elif not (kind or restore) and run.is_unchanged(item):
                run.report.unchanged_logs += 1
            else:
                run.read(item)
        run.record_all(keeping=writing)
        if writing:
            write_atomically(state / "seen.json", msgspec.json.encode(run.seen), durable=False)
    return run.report


class _Run:
    def __init__(self, project: Project, recorder: Recorder, spool: Spool, kind: str) -> None:
        lenses = project.settings.lenses
        self._kinds = {*KINDS, *lenses.why, *lenses.outcome}
        self._kind = checked(kind, self._kinds)
        self._settings = digest(
            _READERS_VERSION, project.settings.rules, project.settings.recording
        )
        self._recorder, self._spool = recorder, spool
        self._waiting: list[_Waiting] = []
        self._read: dict[str, tuple[Log, list[str]]] = {}
        self.seen: dict[str, _Seen] = {}
        self.report = Report()

    def is_unchanged(self, log: Log) -> bool:
        seen = self.seen.get(_name(log))
        return seen is not None and seen.stamp == self._stamp(log, seen.sessions)

    def read(self, log: Log) -> None:
        faults: Counter[str] = Counter()
        try:
            for reader, session in read_log(log, self._spool, faults):
                session.id = one_line(session.id)
                session.parent = one_line(session.parent or "") or None
                # A fork shares its parent's times until it goes its own way, which is later.
                times = array("d", (message.time or 0 for message in session.messages))
                place = self._spool.put(session)
                self._waiting.append(_Waiting(session.started or 0, times, place, reader, log))
            self._read[str(log)] = log, []
        except READ_ERRORS as error:
            self.report.skips.append(failure(log, error))
        if faults:
            self.report.faults[str(log)] = faults

    def record_all(self, *, keeping: bool) -> None:
        self._waiting.sort()
        kept = set()
        for *_, place, reader, log in track(self._waiting, len(self._waiting), "Recording"):
            session: Session = self._spool.get(place)
            try:
                status, path = self._recorder.record(session, reader, self._kind_of(session, log))
                if keeping and path and str(log) not in kept:
                    keep(log, session.id)
                    kept.add(str(log))
            except READ_ERRORS as error:
                self.report.skips.append(failure(log, error))
                self._read.pop(str(log), None)  # so that the next import tries again
                continue
            self.report.outcomes.append(Outcome(status, session.id, session.source, path, str(log)))
            if str(log) in self._read:
                self._read[str(log)][1].append(session.id)
        self._recorder.join_twins()
        for log, sessions in self._read.values():
            self.seen[_name(log)] = _Seen(self._stamp(log, sessions), sessions)

    def _kind_of(self, session: Session, log: Log) -> str | None:
        try:
            return self._kind or checked(saved_kind(session.id), self._kinds)
        except WhywikiError as error:  # the session is recorded all the same
            self.report.skips.append(Skip(str(log), f"{error}; ignored", broken=True))
            return None

    def _stamp(self, log: Log, sessions: list[str]) -> str:
        """Changes with the log, the settings, and the notes that its sessions have."""
        notes, ledger = self._recorder.notes.by_session, self._recorder.ledger
        held = [(len(notes.get(s, ())), ledger.has(s), saved_kind(s)) for s in sessions]
        return digest(log.stamp, self._settings, held)


def _name(log: Log) -> str:
    return digest(log.file.absolute(), log.member)
