"""OpenClaw's transcripts, from its JSONL files or its database."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from whywiki.sources.log import Entry, Log
from whywiki.sources.openclaw_prompt import unwrapped
from whywiki.sources.pi_format import PiFormat
from whywiki.sources.places import configured, optional_json
from whywiki.sources.session import Session
from whywiki.sources.values import dig, text_of

_MACHINE_OPENINGS = (
    *("[OpenClaw ", "[Inter-session message]", "[cron:", "Read HEARTBEAT.md"),
    *("A new session was started via /new or /reset", "Pre-compaction memory flush."),
)
_EMPTY_ANSWERS = ("NO_REPLY", "HEARTBEAT_OK")
# What OpenClaw writes into a transcript, and pi does not.
_OWN_MARKS = re.compile(
    r'"cwd": ?"[^"]*\.openclaw|"customType": ?"(?:model-snapshot|openclaw)|"delivery-mirror"'
    r"|openclaw:ctx|\(untrusted metadata\):|\[message_id: "
)
_REPLY_TAG = re.compile(r"\A\s*\[\[reply_to[^\]]*\]\]\s*")


def is_openclaws(log: Log) -> bool:
    """Tell whether a transcript's folder or its opening shows that OpenClaw wrote it."""
    is_filed = log.path.absolute().match("agents/*/sessions/*")
    return is_filed or bool(_OWN_MARKS.search(log.opening()))


class OpenClaw(PiFormat):
    name, source = "openclaw", "OpenClaw"

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        agents = configured("OPENCLAW_STATE_DIR", "~/.openclaw") / "agents"
        return [(agents, "*/agent/openclaw-agent.sqlite"), (agents, "*/sessions/**/*.jsonl*")]

    def start(self) -> None:
        self._last_reply = ""
        self._person_spoke = self._scheduled = False

    def prompt(self, session: Session, text: str, message: Entry) -> None:
        words, provenance = unwrapped(text), dig(message, "provenance", "kind")
        self._scheduled |= words.startswith(("[cron:", "[OpenClaw cron", "[OpenClaw heartbeat"))
        if provenance in ("inter_session", "internal_system") or words.startswith(
            _MACHINE_OPENINGS
        ):
            session.say("system", words)
        elif session.say("user", words):
            self._person_spoke = True

    def reply(self, session: Session, message: Entry) -> None:
        text = text_of(message.get("content"))
        if message.get("model") != "delivery-mirror":
            super().reply(session, message)
        elif text.strip() != self._last_reply:
            session.say("assistant", text, "Delivered")

    def reply_block(self, session: Session, block: Entry) -> None:
        if sent := _sent(block):
            self._last_reply = sent
            session.say("assistant", sent, "Reply")
        elif block.get("type") == "toolCall":
            super().reply_block(session, block)
        elif text := _REPLY_TAG.sub("", text_of(block)).strip():
            self._last_reply = self._last_reply if text in _EMPTY_ANSWERS else text
            session.say("system" if text in _EMPTY_ANSWERS else "assistant", text)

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
        with suppress(AttributeError, TypeError):
            index = optional_json(self.log.path.with_name("sessions.json"))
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
