"""What a source's module provides."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, ClassVar

from whywiki.sources.log import Entry, Log
from whywiki.sources.session import Session
from whywiki.sources.spool import Spool

_UNKNOWN = "unknown type"


class Reader:
    """Is fed a log's entries in order. An entry that raises is counted, and the rest goes on."""

    name: ClassVar[str]  # stored in records, so it never changes
    source: ClassVar[str]
    wording: ClassVar[int] = 0  # raise it when turns that it has recorded would now read otherwise
    one_session_per_entry: ClassVar[bool] = False
    tells_what_stands: ClassVar[bool] = False  # see `Session.tells_what_stands`
    former_name: ClassVar[str | None] = None  # the reader that an older release gave its logs to

    def __init__(self, log: Log, spool: Spool, faults: Counter[str]) -> None:
        self.log, self.faults, self._spool = log, faults, spool
        self.sessions: list[Session] = []
        self._beside: dict[str, object] = dict(log.facts or {})
        self.start()

    @staticmethod
    def recognises(entry: Entry) -> bool:
        raise NotImplementedError

    @staticmethod
    def claims(log: Log, first: Entry) -> bool:
        """Tell whether a log is this agent's, where another agent writes the same format."""
        return True

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        """Where the agent keeps its logs: folders, each with a glob."""
        return []

    def start(self) -> None:
        """Set up what the reader remembers between entries."""

    def feed(self, entry: Entry) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Settle what only the whole log tells."""

    def begin(self, session_id: object) -> Session:
        if not session_id or not isinstance(session_id, str | int):
            raise ValueError("no session id")
        session = Session(str(session_id), self.source, self._spool, self.one_session_per_entry)
        session.wording, session.beside = self.wording, self._beside
        session.tells_what_stands, session.former_reader = self.tells_what_stands, self.former_name
        self.sessions.append(session)
        return session

    def beside(self, name: str, find: Callable[[], object]) -> Any:
        """Return something that stands outside the log, such as its folder's name or a title.

        `find` returns it as JSON data. The kept log stores it, so it lasts when the folder is gone.
        """
        if name not in self._beside:
            self._beside[name] = find()
        return self._beside[name]

    def attempt(self, read: Callable[..., None], *arguments: object) -> None:
        """Call `read` on an entry. If the entry cannot be read, count it and go on."""
        try:
            read(*arguments)
        except (AttributeError, LookupError, RecursionError, TypeError, ValueError):
            self.faults["entry of an unexpected shape"] += 1

    @property
    def has_lost_entries(self) -> bool:
        """Whether something was passed over that may have held a turn."""
        return any(not fault.startswith(_UNKNOWN) for fault in self.faults)

    def unknown(self, kind: object) -> None:
        self.faults[f"{_UNKNOWN} {str(kind)[:40]!r}"] += 1
