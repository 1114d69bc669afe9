"""What raw logs know about how the vault's sessions began."""

from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from whywiki.ingest.folders import data_path
from whywiki.ingest.keep import KEPT_LOGS
from whywiki.model import Skip
from whywiki.progress import track
from whywiki.sources.find import READ_ERRORS, failure, find_logs, usual_logs
from whywiki.sources.spool import Spool
from whywiki.sources.table import read_log
from whywiki.vault.classify import Evidence
from whywiki.vault.note import Note


class Origins:
    """Reads the agents' usual folders, the kept logs and `paths`, once a note needs them."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._paths = paths
        self.skips: list[Skip] = []

    def evidence(self, note: Note) -> Evidence:
        """The note's own evidence, with its log's where the note has none."""
        evidence = note.evidence()
        if evidence.entry_point or not note.session_id or note.session_id not in self._sessions:
            return evidence
        entry_point, cwd = self._sessions[note.session_id]
        return replace(evidence, entry_point=entry_point, cwd=evidence.cwd or cwd, importing=True)

    @cached_property
    def _sessions(self) -> dict[str, tuple[str | None, str | None]]:
        kept = sorted(data_path(KEPT_LOGS).glob("*/[0-9]*/*.zst"))
        usual = [file for files in usual_logs().values() for file in files]
        logs = [log for path in (*kept, *usual, *self._paths) for log in find_logs(path)]
        found: dict[str, tuple[str | None, str | None]] = {}
        for log in track(logs, len(logs), "Reading logs"):
            if isinstance(log, Skip):
                self.skips.append(log)
                continue
            try:
                with closing(Spool()) as spool:
                    for reader, session in read_log(log, spool, Counter()):
                        # recall drops the evidence, so its output proves nothing.
                        if reader != "recall" and (session.entry_point or session.id not in found):
                            found[session.id] = session.entry_point, session.cwd
            except READ_ERRORS as error:
                self.skips.append(failure(log, error))
        return found
