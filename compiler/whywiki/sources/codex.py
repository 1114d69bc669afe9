"""Codex's rollouts: bare items, enveloped items with events, and paginated history."""

import os
from functools import partial
from pathlib import Path

from whywiki.sources.codex_home import (
    ROLLOUT_FOLDERS,
    first_prompt,
    is_revert,
    pasted_text,
    revert_start,
    thread_name,
)
from whywiki.sources.codex_thread import Thread
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import seconds, total

_BOOKKEEPING = {
    *("additional_tools", "bem_item_promoted", "compacted", "compaction", "compaction_trigger"),
    *("configuration_update", "context_compaction", "dynamic_tools_updated", "ghost_snapshot"),
    *("inter_agent_communication_metadata", "realtime_session_closed", "realtime_session_started"),
    *("reasoning", "retained_context", "security_risk_score", "state", "token_usage_record"),
    "world_state",
}
_INSTANT = 0.001  # seconds; the precision of a rollout's times


def home() -> Path:
    return Path(os.environ.get("CODEX_HOME") or "~/.codex").expanduser()


class Codex(Reader):
    name, source = "codex", "Codex"
    wording = 1

    @staticmethod
    def recognises(entry: Entry) -> bool:
        enveloped = entry.get("type") in ("session_meta", "response_item") and "payload" in entry
        return enveloped or "record_type" in entry or {"id", "instructions"} <= entry.keys()

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(home() / name, "**/*.jsonl*") for name in ROLLOUT_FOLDERS]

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
        elif kind == "inter_agent_communication":
            thread.item(payload | {"type": "agent_message"})
        elif kind not in _BOOKKEEPING:
            name = payload.get("type", kind)
            if name not in _BOOKKEEPING and not thread.item(payload):
                self.unknown(name)

    def _header(self, meta: Entry, time: object) -> None:
        if self.sessions:  # a fork replays the headers of its ancestors, which are older
            last = self.sessions[-1]
            if meta["id"] in (last.id, last.parent) or (seconds(time) or 0) <= (last.started or 0):
                return
        session, base = self.begin(meta["id"]), meta.get("history_base") or {}
        reverts = is_revert(self.log) or base.get("thread_id") == session.id
        self._threads.append(Thread(session, meta, time, self._paste, is_revert=reverts))
        if reverts and session.started:
            self._take_back(session, base, session.started - _INSTANT)

    def _paste(self, folder: str, name: str) -> str:
        find = partial(pasted_text, self.log.file, folder, name)
        return self.beside(f"paste {folder}/{name}", find) or ""

    def _take_back(self, session: Session, base: Entry, until: float) -> None:
        """Mark what a revert undid. One with no base went back to before the first prompt."""
        rollout, ordinal = str(base.get("thread_id")), total(base, "end_ordinal_exclusive")
        find_start = partial(revert_start, self.log, session.id, rollout, ordinal)
        start = self.beside("revert_start", find_start) if base else 0
        if start:
            session.opening = self.beside("opening", partial(first_prompt, self.log, rollout))
        if start is None:
            self.faults["revert of a rollout that is not beside this one"] += 1
        else:
            session.retract_times(start, until)

    def finish(self) -> None:
        for thread in self._threads:
            session = thread.session
            session.entry_point = thread.entry_point()
            name = self.beside(
                f"name {session.id}", partial(thread_name, self.log.file, session.id)
            )
            session.title = name or session.title
