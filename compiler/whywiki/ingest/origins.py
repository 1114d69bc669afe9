"""What raw logs know about how the vault's sessions began."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from whywiki.ingest.data_folder import data_path
from whywiki.ingest.keep import KEPT_LOGS
from whywiki.ingest.read_logs import read_logs
from whywiki.model import Skip
from whywiki.sources.find import find_logs, usual_logs
from whywiki.sources.log import Log
from whywiki.sources.spool import temporary_spool
from whywiki.vault.classify import KindClues
from whywiki.vault.note import Note


class Origins:
    """Reads the agents' usual folders, the kept logs and `paths`, once a note needs them."""

    def __init__(self, paths: Sequence[Path] = ()) -> None:
        self._paths = paths
        self.skips: list[Skip] = []

    def evidence(self, note: Note) -> KindClues:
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
        items = [log for path in (*kept, *usual, *self._paths) for log in find_logs(path)]
        self.skips += [item for item in items if isinstance(item, Skip)]
        found: dict[str, tuple[str | None, str | None]] = {}
        with temporary_spool() as spool:
            for reading in read_logs([item for item in items if isinstance(item, Log)], spool):
                self.skips += filter(None, [reading.failure])
                for spooled in reading.sessions:
                    session = spool.take(spooled.place)
                    # recall drops the evidence, so its output proves nothing.
                    if spooled.reader != "recall" and (
                        session.entry_point or session.id not in found
                    ):
                        found[session.id] = session.entry_point, session.cwd
        return found
