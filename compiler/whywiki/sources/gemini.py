"""Gemini CLI's chats: a change log of messages, or in older files one object."""

import json
import os
from contextlib import suppress
from itertools import dropwhile, takewhile
from pathlib import Path

from whywiki.sources import dialogs
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Message, Session
from whywiki.sources.values import blocks, text_of, texts, total

_INJECTED = ("<session_context>", "<hook_context>", "<state_snapshot>")
_NUDGES = ("Please continue.", "System: Please continue.")
_SHELL_ESCAPE = "I ran the following shell command:\n```"
_SUCCEEDED = {"success": True, "error": False, "cancelled": False}
_SUMMARY_END, _SUMMARY_THANKS = "</state_snapshot>", "Got it. Thanks for the additional context!"
_FILES_FOLLOW = "--- Content from referenced files ---"


class Gemini(Reader):
    name, source = "gemini-cli", "Gemini CLI"
    wording = 1

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return "sessionId" in entry and "projectHash" in entry

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        home = Path(os.environ.get("GEMINI_CLI_HOME") or Path.home())
        # The second is where it writes inside the macOS sandbox.
        folders = (".gemini/tmp", ".cache/.gemini/tmp")
        return [(home / folder, "*/chats/**/*.json*") for folder in folders]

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
                session.retract(session.place_of(first) or 0)
        elif "$patch" in entry:  # its other changes only trim what the model is shown
            self._drop_copies(session, entry["$patch"])
        else:
            self._messages(session, entry)

    def _header(self, entry: Entry) -> None:
        if not self.sessions or self.sessions[-1].id != entry["sessionId"]:
            self.begin(entry["sessionId"])
            self._added.clear()
        session, folders = self.sessions[-1], self.log.path.absolute().parents
        session.at("", entry.get("startTime"))
        session.title = entry.get("summary") or session.title
        if entry.get("kind") == "subagent":
            session.entry_point = "subagent"
            parent = folders[0].name if folders[0].parent.name == "chats" else None
            session.parent = self.beside("parent", lambda: parent)
        chats = next((folder for folder in folders if folder.name == "chats"), None)
        session.cwd = self.beside("cwd", lambda: chats and _project_root(chats.parent))
        self._messages(session, entry.get("messages"))

    def _messages(self, session: Session, messages: object) -> None:
        for message in blocks(messages):
            identity = message.get("id") or len(self._added)
            old, end = self._added.get(identity, []), len(session.messages)
            session.at("")  # a repeat of an entry gets the same keys
            session.at(f"{session.id} {identity}", message.get("timestamp"))
            self._add(session, message)
            new = self._added[identity] = session.messages[end:]
            # A repeated id replaces its message in place.
            if old and (place := session.place_of(old[0])) is not None:
                del session.messages[end:]
                session.messages[place : place + len(old)] = new

    def _drop_copies(self, session: Session, patch: Entry) -> None:
        """Compression writes the turns that it keeps again under new ids, then removes the old."""
        gone, kept = set(patch.get("removeIds") or ()), set(patch.get("orderIds") or ())
        removed = {(m.role, m.text) for identity in gone for m in self._added.get(identity, ())}
        for identity in takewhile(kept.__contains__, reversed(self._added)):
            copies = self._added[identity]
            if any((message.role, message.text) not in removed for message in copies):
                break
            if copies and session.messages[-len(copies) :] == copies:
                del session.messages[-len(copies) :]
                copies.clear()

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
    if typed.rstrip().endswith(_SUMMARY_END):
        session.say("system", typed, "Compaction")
    elif typed.strip() in _NUDGES or typed.startswith(_SHELL_ESCAPE):
        session.say("system", typed)
    else:
        session.say("user", typed)


def _reply(session: Session, message: Entry) -> None:
    tokens = message.get("tokens")
    session.model = message.get("model") or session.model
    session.count(message.get("id"), total(tokens, "input"), total(tokens, "output", "thoughts"))
    if (text := text_of(message.get("content"))) != _SUMMARY_THANKS:
        session.say("assistant", text)
    for call in blocks(message.get("toolCalls")):
        responses = [part.get("functionResponse") or {} for part in blocks(call.get("result"))]
        output = text_of([v for part in responses for v in (part.get("response") or {}).values()])
        if call.get("name") == "ask_user" and output.startswith('{"answers":'):
            questions, given = call["args"]["questions"], json.loads(output)["answers"]
            dialogs.ask(session, questions)
            dialogs.answer(session, [(questions[int(n)]["question"], given[n]) for n in given])
        else:
            session.call(call.get("id"), call.get("name"), call.get("args"))
            session.result(call.get("id"), output, _SUCCEEDED.get(str(call.get("status"))))


def _project_root(folder: Path) -> str | None:
    with suppress(OSError, ValueError):
        return (folder / ".project_root").read_text(encoding="utf-8").strip()
    with suppress(OSError, ValueError, LookupError, AttributeError, TypeError):
        projects = json.loads((folder.parent.parent / "projects.json").read_bytes())["projects"]
        return next((str(root) for root, name in projects.items() if name == folder.name), None)
    return None
