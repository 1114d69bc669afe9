"""Gemini CLI's chats: a change log of messages, or in older files one object."""

import json
import os
from contextlib import suppress
from itertools import dropwhile
from pathlib import Path

from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Message, Session
from whywiki.sources.values import blocks, text_of, texts, total

_INJECTED = ("<session_context>", "<hook_context>", "<state_snapshot>")
_NUDGES = ("Please continue.", "System: Please continue.")
_FILES_FOLLOW = "--- Content from referenced files ---"


class Gemini(Reader):
    name, source = "gemini-cli", "Gemini CLI"

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return "sessionId" in entry and "projectHash" in entry

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
        return [(home / ".gemini/tmp", "*/chats/**/*.json*")]

    def start(self) -> None:
        self._added: dict[object, list[Message]] = {}  # by the id of their entry

    def feed(self, entry: Entry) -> None:
        if self.recognises(entry):
            self._header(entry)
            return
        session = self.sessions[-1]
        if "$set" in entry:
            session.title = entry["$set"].get("summary") or session.title
            # Later snapshots repeat the history under new ids. Only a first one adds to it.
            if not session.messages:
                self._messages(session, entry["$set"].get("messages"))
        elif "$rewindTo" in entry:
            later = dropwhile(lambda identity: identity != entry["$rewindTo"], self._added)
            if first := next((m for identity in later for m in self._added[identity]), None):
                session.retract(session.messages.index(first))
        else:
            self._messages(session, entry)

    def _header(self, entry: Entry) -> None:
        if not self.sessions or self.sessions[-1].id != entry["sessionId"]:
            self.begin(entry["sessionId"])
            self._added.clear()
        session, folders = self.sessions[-1], self.log.path.parents
        session.at("", entry.get("startTime"))
        session.title = entry.get("summary") or session.title
        if entry.get("kind") == "subagent":
            session.entry_point = "subagent"
            session.parent = folders[0].name if folders[0].parent.name == "chats" else None
        if chats := next((folder for folder in folders if folder.name == "chats"), None):
            session.cwd = _project_root(chats.parent)
        self._messages(session, entry.get("messages"))

    def _messages(self, session: Session, messages: object) -> None:
        for message in blocks(messages):
            identity = message.get("id") or len(self._added)
            old, end = self._added.get(identity, []), len(session.messages)
            session.at("")  # a repeat of an entry gets the same keys
            session.at(f"{session.id} {identity}", message.get("timestamp"))
            self._add(session, message)
            new = self._added[identity] = session.messages[end:]
            if old and old[0] in session.messages[:end]:  # a repeated id replaces it in place
                del session.messages[end:]
                place = session.messages.index(old[0])
                session.messages[place : place + len(old)] = new

    def _add(self, session: Session, message: Entry) -> None:
        kind = message.get("type")
        if kind == "user":
            _prompt(session, texts(message.get("displayContent") or message.get("content")))
        elif kind == "gemini":
            _reply(session, message)
        elif kind in ("info", "warning", "error"):
            session.say("system", text_of(message.get("content")))
        else:
            self.unknown(kind)


def _prompt(session: Session, words: list[str]) -> None:
    typed = "\n\n".join(word for word in words if not word.lstrip().startswith(_INJECTED))
    typed = typed.partition(_FILES_FOLLOW)[0]
    session.say("system" if typed.strip() in _NUDGES else "user", typed)


def _reply(session: Session, message: Entry) -> None:
    tokens = message.get("tokens")
    session.model = message.get("model") or session.model
    session.count(message.get("id"), total(tokens, "input"), total(tokens, "output", "thoughts"))
    session.say("assistant", text_of(message.get("content")))
    for call in blocks(message.get("toolCalls")):
        session.call(call.get("id"), call.get("name"), call.get("args"))
        responses = [part.get("functionResponse") or {} for part in blocks(call.get("result"))]
        outputs = [value for part in responses for value in (part.get("response") or {}).values()]
        session.result(call.get("id"), text_of(outputs))


def _project_root(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        return (folder / ".project_root").read_text(encoding="utf-8").strip()
    with suppress(OSError, ValueError, LookupError, AttributeError, TypeError):
        projects = json.loads((folder.parent.parent / "projects.json").read_bytes())["projects"]
        return next((str(root) for root, name in projects.items() if name == folder.name), None)
    return None
