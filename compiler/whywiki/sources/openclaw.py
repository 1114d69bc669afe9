"""OpenClaw's transcripts, from its JSONL files or its database."""

import json
import os
import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from whywiki.sources.log import Entry
from whywiki.sources.openclaw_prompt import unwrapped
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import amount, blocks, text_of, total

_BOOKKEEPING = {
    *("custom", "custom_message", "label", "model_change", "reset", "session_info"),
    "thinking_level_change",
}
_MACHINE_OPENINGS = (
    *("[OpenClaw ", "[Inter-session message]", "[cron:", "Read HEARTBEAT.md"),
    *("A new session was started via /new or /reset", "Pre-compaction memory flush."),
)
_EMPTY_ANSWERS = ("NO_REPLY", "HEARTBEAT_OK")
_SESSION_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}")
_REPLY_TAG = re.compile(r"\A\s*\[\[reply_to[^\]]*\]\]\s*")


class OpenClaw(Reader):
    name, source = "openclaw", "OpenClaw"
    wording = 1

    @staticmethod
    def recognises(entry: Entry) -> bool:
        if entry.get("type") == "message":
            return "parentId" in entry and "message" in entry
        return entry.get("type") == "session" and "id" in entry

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        agents = Path(os.environ.get("OPENCLAW_STATE_DIR") or "~/.openclaw").expanduser() / "agents"
        return [(agents, "*/agent/openclaw-agent.sqlite"), (agents, "*/sessions/**/*.jsonl*")]

    def start(self) -> None:
        self._last_reply = ""
        self._person_spoke = self._scheduled = False

    def feed(self, entry: Entry) -> None:
        kind = entry.get("type")
        if not self.sessions:
            named = entry["id"] if kind == "session" else self.log.stem
            self.begin(self.beside("id", lambda: named))
        session, message = self.sessions[0], entry.get("message") or {}
        time = entry.get("timestamp") or message.get("timestamp")
        # A fork replays its parent's entries under their ids, which are too short to stand alone.
        session.at(f"{session.parent or session.id} {entry.get('id') or time}", time)
        if kind == "session":
            session.cwd = entry.get("cwd")
            forked = _SESSION_ID.findall(str(entry.get("parentSession")))  # an id, or a path
            session.parent = forked[-1] if forked and forked[-1] != session.id else None
        elif kind == "message":
            self._message(session, message)
        elif kind in ("compaction", "branch_summary"):
            session.say("system", text_of(entry.get("summary")), "Compaction")
        elif kind not in _BOOKKEEPING:
            self.unknown(kind)

    def _message(self, session: Session, message: Entry) -> None:
        role, text = message["role"], text_of(message.get("content"))
        if role == "user":
            self._prompt(session, text, (message.get("provenance") or {}).get("kind"))
        elif role == "toolResult":
            session.result(message.get("toolCallId"), text, not message.get("isError"))
        elif role == "bashExecution":
            session.call(role, "Shell", message.get("command"))
            succeeded = message["exitCode"] == 0 if "exitCode" in message else None
            session.result(role, text_of(message.get("output")), succeeded)
        elif role != "assistant":
            session.say("system", text)
            if role not in ("system", "custom"):
                self.unknown(role)
        elif message.get("model") != "delivery-mirror":
            self._reply(session, message)
        elif text.strip() != self._last_reply:
            session.say("assistant", text, "Delivered")

    def _prompt(self, session: Session, text: str, provenance: str | None) -> None:
        words = unwrapped(text)
        self._scheduled |= words.startswith(("[cron:", "[OpenClaw cron", "[OpenClaw heartbeat"))
        if provenance in ("inter_session", "internal_system") or words.startswith(
            _MACHINE_OPENINGS
        ):
            session.say("system", words)
        elif session.say("user", words):
            self._person_spoke = True

    def _reply(self, session: Session, message: Entry) -> None:
        usage = message.get("usage") or {}
        session.model = message.get("model") or session.model
        session.tokens_in += total(usage, "input", "cacheRead", "cacheWrite")
        session.tokens_out += total(usage, "output")
        for block in blocks(message.get("content")):
            if sent := _sent(block):
                self._last_reply = sent
                session.say("assistant", sent, "Reply")
            elif block.get("type") == "toolCall":
                session.call(block.get("id"), block.get("name"), block.get("arguments"))
            elif text := _REPLY_TAG.sub("", text_of(block)).strip():
                self._last_reply = self._last_reply if text in _EMPTY_ANSWERS else text
                session.say("system" if text in _EMPTY_ANSWERS else "assistant", text)
        session.cost += amount((usage.get("cost") or {}).get("total"))

    def finish(self) -> None:
        for session in self.sessions:
            facts = self.beside("listing", partial(self._indexed, session.id))
            key, via = f":{facts.get('session_key')}:", facts.get("created_via")
            session.title = facts.get("label")
            session.parent = facts.get("parent") or session.parent
            if via == "spawn" or ":subagent:" in key or ":acp:" in key:
                session.entry_point = "subagent"
            elif via == "cron" or ":cron:" in key or ":hook:" in key:
                session.entry_point = "schedule"
            elif self._person_spoke or via == "channel":
                session.entry_point = "channel"
            elif self._scheduled:
                session.entry_point = "schedule"

    def _indexed(self, session_id: str) -> Entry:
        """What `sessions.json` beside the log knows about it."""
        with suppress(OSError, ValueError, AttributeError, TypeError):
            index = json.loads(self.log.path.with_name("sessions.json").read_bytes())
            for key, row in index.items():
                if row.get("sessionId") == session_id:
                    parent = index.get(row.get("spawnedBy"), {}).get("sessionId")
                    return {"session_key": key, "label": row.get("label"), "parent": parent}
        return {}


def _sent(block: Entry) -> str:
    """The words of a reply that went out through the `message` tool."""
    given = block.get("arguments")
    if block.get("name") != "message" or not isinstance(given, dict):
        return ""
    return text_of(given.get("message")).strip() if given.get("action") == "send" else ""
