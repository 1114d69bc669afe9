"""Codex's rollouts: bare items, enveloped items with events, and paginated history."""

import os
from pathlib import Path

from whywiki.sources.codex_thread import Thread
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.values import seconds

_BOOKKEEPING = {"compacted", "compaction", "ghost_snapshot", "reasoning", "state", "world_state"}


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


class Codex(Reader):
    name, source = "codex", "Codex"

    @staticmethod
    def recognises(entry: Entry) -> bool:
        enveloped = entry.get("type") in ("session_meta", "response_item") and "payload" in entry
        return enveloped or "record_type" in entry or {"id", "instructions"} <= entry.keys()

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(home() / name, "**/*.jsonl*") for name in ("sessions", "archived_sessions")]

    def start(self) -> None:
        self._threads: list[Thread] = []

    def feed(self, entry: Entry) -> None:
        kind = entry.get("type") or entry.get("record_type") or "session_meta"
        payload = entry.get("payload", entry)
        if kind == "session_meta":
            self._header(payload, payload.get("timestamp") or entry.get("timestamp"))
            return
        if not self._threads:  # the header is lost, but the file's name ends with the id
            self._header({"id": self.log.stem[-36:]}, entry.get("timestamp"))
        thread = self._threads[-1]
        if entry.get("ordinal", thread.first_ordinal) < thread.first_ordinal:
            return
        thread.session.at(thread.turn, entry.get("timestamp"))
        if kind == "turn_context":
            thread.context(payload)
        elif kind == "event_msg":
            thread.event(payload)
        elif (name := payload.get("type", kind)) not in _BOOKKEEPING and not thread.item(payload):
            self.unknown(name)

    def _header(self, meta: Entry, time: object) -> None:
        if self.sessions:  # a fork replays the headers of its ancestors, which are older
            last = self.sessions[-1]
            if meta["id"] in (last.id, last.parent) or (seconds(time) or 0) <= (last.started or 0):
                return
        self._threads.append(Thread(self.begin(meta["id"]), meta, time))

    def finish(self) -> None:
        for thread in self._threads:
            thread.session.entry_point = thread.entry_point()
