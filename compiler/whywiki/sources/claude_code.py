"""Claude Code's transcripts: sessions, sub-agents, teammates and chat channels."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path

from whywiki.sources.claude_thread import Thread
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.values import amount, dig, text_of

# The best source of a title comes first.
_TITLES = {
    "custom-title": "customTitle",
    "ai-title": "aiTitle",
    "agent-name": "agentName",
    "summary": "summary",
}
_BOOKKEEPING = {
    *("agent-color", "agent-setting", "bridge-session", "file-history-delta"),
    *("file-history-snapshot", "last-prompt", "mode", "permission-mode", "pr-link", "progress"),
    *("atis-latch", "frame-link", "queue-operation", "relocated", "tag", "worktree-state"),
}
_SESSION_ID = re.compile(rb'"sessionId": ?"([^"]*)"')
_SEARCHED_BYTES = 1 << 18


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude").expanduser()


def _session_ids(piece: bytes) -> Iterator[bytes]:
    return (found[1] for found in _SESSION_ID.finditer(piece))


class ClaudeCode(Reader):
    name, source = "claude-code", "Claude Code"
    wording = 1

    @staticmethod
    def recognises(entry: Entry) -> bool:
        if "sessionId" in entry:
            return (
                "uuid" in entry or "parentUuid" in entry or str(entry.get("type")) in _BOOKKEEPING
            )
        return "leafUuid" in entry or entry.get("type") == "file-history-snapshot"

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(home() / "projects", "**/*.jsonl")]

    def start(self) -> None:
        self._threads: dict[str, Thread] = {}
        self._thread_of: dict[object, Thread] = {}  # by the uuid of each line
        self._labels: list[Entry] = []
        self._stem: str = self.beside("name", lambda: self.log.stem)
        folder = self.log.path.absolute().parent
        self._dispatcher: str | None = self.beside(
            "parent", lambda: folder.parent.name if folder.name == "subagents" else None
        )
        # An old file may begin with lines that bear the id of the session it continues.
        name = self._stem.encode(errors="surrogatepass")
        with self.log.stream() as stream:
            pieces = iter(lambda: stream.read(_SEARCHED_BYTES), b"")
            is_named = any(name in _session_ids(piece) for piece in pieces if name in piece)
        self._own_id = self._stem if is_named else None

    def feed(self, entry: Entry) -> None:
        kind = entry.get("type")
        if kind in _TITLES or kind == "cost-state":
            self._labels.append(entry)
        elif kind in ("user", "assistant", "attachment", "system"):
            thread = self._thread(entry)
            if uuid := entry.get("uuid"):
                self._thread_of[uuid] = thread
            thread.feed(entry)
        elif kind == "queue-operation":
            if owner := self._threads.get(self._own_id or str(entry.get("sessionId"))):
                owner.queue.feed(entry)
        elif kind == "progress":  # some releases make it a link in the chain of lines
            if owner := self._thread_of.get(entry.get("parentUuid")):
                self._thread_of[entry.get("uuid")] = owner
                owner.link(entry, [])
        elif kind not in _BOOKKEEPING:
            self.unknown(kind)

    def _thread(self, entry: Entry) -> Thread:
        written = entry.get("sessionId") or next(iter(self._threads), self._stem)
        is_subagent = entry.get("isSidechain") or self._dispatcher
        session_id = parent = self._own_id or written
        if is_subagent and parent.startswith("agent-"):  # it names itself; the folder, its parent
            session_id = parent = self._dispatcher or parent
        if is_subagent:
            named = self._stem if self._stem.startswith("agent-") else None
            agent = entry.get("agentId") or named
            above = self._thread_of.get(entry.get("parentUuid"))
            if not agent and above and "subagent" in above.signals:
                return above  # inline sub-agents are told apart only by their chains
            session_id += f":agent-{str(agent or entry.get('uuid')).removeprefix('agent-')}"
        if session_id not in self._threads:
            thread = self._threads[session_id] = Thread(self.begin(session_id))
            if is_subagent:
                thread.signals.add("subagent")
                thread.session.parent = parent
            elif written != session_id:
                thread.session.parent = written
        return self._threads[session_id]

    def finish(self) -> None:
        for thread in self._threads.values():
            thread.finish()
        first = next(iter(self._threads.values()), None)
        titles: dict[tuple[Thread, str], object] = {}
        for entry in self._labels:
            kind = entry["type"]
            if kind == "summary":  # it may describe another file's session
                owner = self._thread_of.get(str(entry.get("leafUuid")))
            else:
                owner = self._threads.get(str(entry.get("sessionId")), first)
            if owner and kind in _TITLES:
                titles[owner, kind] = entry.get(_TITLES[kind])
            elif owner:
                owner.session.cost = amount(entry.get("totalCostUSD"))
        for thread in self._threads.values():
            found = (titles.get((thread, kind)) for kind in _TITLES)
            thread.session.title = next((str(title) for title in found if title), None)
        if first and self._stem.startswith("agent-") and not first.session.title:
            first.session.title = self.beside("description", self._description)

    def _description(self) -> str | None:
        """What the call that started a sub-agent named its task. It is stored beside the log."""
        try:
            meta = json.loads(self.log.path.with_suffix(".meta.json").read_bytes())
        except (OSError, ValueError):
            return None
        return text_of(dig(meta, "description")) or None
