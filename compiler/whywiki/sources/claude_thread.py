"""One Claude Code session or sub-agent: who spoke on each line, and how it began."""

import re

from whywiki.sources.claude_queue import Queue
from whywiki.sources.claude_rewinds import Branches, Part
from whywiki.sources.claude_tools import Tools
from whywiki.sources.log import Entry
from whywiki.sources.session import Message, Session
from whywiki.sources.values import blocks, text_of, texts, total
from whywiki.vault.speech.injected import is_command, opens_channel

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
        self.queue = Queue()
        self._branches = Branches()
        self._places: dict[str, list[str]] = {}  # the entries that each line brought
        self._typed: Message | None = None  # on the current line

    def feed(self, entry: Entry) -> None:
        """Read a line of the conversation."""
        places = self._add_queued() if entry["type"] == "assistant" else []
        self._typed = None
        place = (entry.get("forkedFrom") or {}).get("messageUuid") or entry.get("uuid")
        places.append(str(place or self.session.id))
        self.session.at(places[-1], entry.get("timestamp"))
        self._read(entry)
        self.link(entry, places)

    def link(self, entry: Entry, places: list[str]) -> None:
        """Note where a line stands in the tree of the conversation."""
        if "uuid" not in entry or "parentUuid" not in entry:
            return
        uuid, typed = str(entry["uuid"]), self._typed
        part: Part = "work" if _is_work(entry) else "filler"
        if entry["type"] == "user" and typed:
            part = "prompt"
        parent = entry["parentUuid"] or entry.get("logicalParentUuid")
        can_restart = not self._host.startswith("sdk") and not (typed and is_command(typed.text))
        root = f"start of {entry.get('sessionId')}"
        self._branches.add(uuid, parent and str(parent), root, part, can_restart)
        self._places.setdefault(uuid, places)

    def finish(self) -> None:
        """Settle how the session began, and what was taken back."""
        self.session.entry_point = self._entry_point()
        if "subagent" not in self.signals:
            for uuid in self._branches.taken_back():
                self.session.retract_entries(self._places[uuid])

    def _add_queued(self) -> list[str]:
        places = []
        for queued in self.queue.take_unlogged():
            places.append(f"queued {queued.get('timestamp')}")
            self.session.at(places[-1], queued.get("timestamp"))
            self._prompt(queued, texts(queued["content"]))
        return places

    def _read(self, entry: Entry) -> None:
        session, kind = self.session, entry["type"]
        fork = entry.get("forkedFrom") or {}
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
                self.queue.forget("\n\n".join(words))
                self._prompt(entry, words)
        elif kind == "attachment" and entry["attachment"].get("type") == "queued_command":
            self.queue.forget(text_of(entry["attachment"]["prompt"]))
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
        else:
            self._typed = session.prompt(*words)
            if not self._typed or is_command(self._typed.text):
                return
            if origin.get("kind") == "human" or entry.get("promptSource") in ("typed", "queued"):
                self.signals.add("keyboard")
            elif not self._host.startswith("sdk"):
                self.signals.add("prompt")
        self._prompted = True

    def _entry_point(self) -> str | None:
        signals = self.signals
        if "channel" in signals and signals & {"keyboard", "prompt"}:
            signals.add("mixed")
        if self._host and "prompt" in signals:
            signals.add("keyboard")
        ranked = ("subagent", "teammate", "mixed", "channel", "keyboard", "schedule")
        by_host = "sdk" if self._host.startswith("sdk") else "keyboard" if self._host else None
        return next((signal for signal in ranked if signal in signals), by_host)


def _is_work(entry: Entry) -> bool:
    is_compaction = entry.get("isCompactSummary") or entry.get("subtype") == "compact_boundary"
    return entry["type"] == "assistant" or "toolUseResult" in entry or bool(is_compaction)
