"""One Claude Code session or sub-agent: who spoke on each line, and how it began."""

import re

from whywiki.sources.claude_tools import Tools
from whywiki.sources.log import Entry
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, text_of, texts, total
from whywiki.vault.injected import is_command, opens_channel

_INPUT_TOKENS = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
_MACHINE_ORIGINS = ("task-notification", "peer", "coordinator", "auto-continuation", "observer")
_TEAMMATE_MESSAGE = re.compile(r"\s*<teammate-message[^>]*>(.*)</teammate-message>", re.S)


class Thread:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.signals: set[str] = set()
        self._tools = Tools(session)
        self._host = ""
        self._prompted = False

    def feed(self, entry: Entry) -> None:
        session, kind = self.session, entry["type"]
        fork = entry.get("forkedFrom") or {}
        uuid = fork.get("messageUuid") or entry.get("uuid")
        session.at(str(uuid or session.id), entry.get("timestamp"))
        session.parent = session.parent or fork.get("sessionId")
        session.cwd = session.cwd or entry.get("cwd")
        session.branch = entry.get("gitBranch") or session.branch
        self._host = self._host or str(entry.get("entrypoint") or "")
        if kind == "assistant":
            self._reply(entry, entry["message"])
        elif kind == "user":
            content = blocks(entry["message"]["content"])
            results = [block for block in content if block.get("type") == "tool_result"]
            for block in results:
                self._tools.result(block, entry.get("toolUseResult"))
            words = texts([block for block in content if block.get("type") != "tool_result"])
            if words and not (results and words == ["Tool loaded."]):
                self._prompt(entry, words)
        elif kind == "attachment" and entry["attachment"].get("type") == "queued_command":
            self._prompt(entry | entry["attachment"], texts(entry["attachment"]["prompt"]))
        elif entry.get("subtype") == "local_command":
            session.prompt(*texts(entry.get("content")))
        elif entry.get("subtype") == "away_summary":
            session.say("system", text_of(entry.get("content")), "Recap")

    def _reply(self, entry: Entry, message: Entry) -> None:
        session = self.session
        if message.get("model") == "<synthetic>" or entry.get("isApiErrorMessage"):
            session.say("system", text_of(message["content"]))
            return
        session.model = message.get("model") or session.model
        usage, reply = message.get("usage"), message.get("id") or entry.get("uuid")
        session.count(reply, total(usage, *_INPUT_TOKENS), total(usage, "output_tokens"))
        for block in blocks(message["content"]):
            if str(block.get("type")).endswith("tool_use"):
                self._tools.call(block)
            else:
                session.say("assistant", text_of(block))

    def _prompt(self, entry: Entry, words: list[str]) -> None:
        session, text = self.session, "\n\n".join(words)
        origin = entry["origin"] if isinstance(entry.get("origin"), dict) else {}
        task = _TEAMMATE_MESSAGE.match(text) if entry.get("teamName") else None
        if origin.get("kind") == "channel" or any(map(opens_channel, words)):
            self.signals.add("channel")
            session.prompt(*words)
        elif task and not self._prompted:
            self.signals.add("teammate")
            session.parent_prefix = str(entry["teamName"]).removeprefix("session-")
            session.say("user", task[1])
        elif origin.get("subkind") == "scheduled-trigger" or entry.get("turnOrigin") == "scheduled":
            self.signals.add("schedule")
            session.say("system", text, "Schedule")
        elif entry.get("isCompactSummary"):
            session.say("system", text, "Compaction")
            return
        elif (
            entry.get("isMeta")
            or entry.get("isVisibleInTranscriptOnly")
            or entry.get("commandMode") == "task-notification"
            or entry.get("promptSource") == "system"
            or origin.get("kind") in _MACHINE_ORIGINS
        ):
            session.say("system", text)
            return
        elif not (typed := session.prompt(*words)) or is_command(typed.text):
            return
        elif origin.get("kind") == "human" or entry.get("promptSource") in ("typed", "queued"):
            self.signals.add("keyboard")
        elif not self._host.startswith("sdk"):
            self.signals.add("prompt")
        self._prompted = True

    def entry_point(self) -> str | None:
        signals = self.signals
        if "channel" in signals and signals & {"keyboard", "prompt"}:
            signals.add("mixed")
        if self._host and "prompt" in signals:
            signals.add("keyboard")
        ranked = ("subagent", "teammate", "mixed", "channel", "keyboard", "schedule")
        by_host = "sdk" if self._host.startswith("sdk") else "keyboard" if self._host else None
        return next((signal for signal in ranked if signal in signals), by_host)
