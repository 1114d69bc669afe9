"""OpenCode's sessions: an export, or a session of its stores in the same shape."""

import os
from collections import Counter
from pathlib import Path

from whywiki.sources import dialogs
from whywiki.sources.documents import attach
from whywiki.sources.log import Entry
from whywiki.sources.places import configured
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import amount, blocks, dig, text_of, total

_BOOKKEEPING = {
    *("agent", "agent-switched", "idle", "location-switched", "model-switched", "patch"),
    *("reasoning", "retry", "snapshot", "step-finish", "step-start"),
}
_PLACEHOLDER_TITLES = ("New session - ", "Child session - ")


class OpenCode(Reader):
    name, source = "opencode", "OpenCode"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return isinstance(entry.get("messages"), list) and bool(dig(entry, "info", "id"))

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        data = configured("XDG_DATA_HOME", "~/.local/share") / "opencode"
        places = [(data, "opencode*.db"), (data, "storage/session/*/*.json")]
        if named := os.environ.get("OPENCODE_DB"):
            places.append(((data / named).parent, Path(named).name))
        return places

    def start(self) -> None:
        self._revert: Entry = {}
        self._is_reverted = False
        self._places: Counter[str] = Counter()
        self._updated: dict[str, object] = {}

    def feed(self, entry: Entry) -> None:
        if not self.recognises(entry):
            self._message(self.sessions[-1], entry)
            return
        info = entry["info"] | self.beside("info", dict)
        session = self.begin(info["id"])
        session.cwd = info.get("directory") or dig(info, "location", "directory")
        if not str(info.get("title")).startswith(_PLACEHOLDER_TITLES):
            session.title = info.get("title")
        if info.get("parentID"):
            session.parent, session.entry_point = info["parentID"], "subagent"
        self._revert, self._is_reverted = info.get("revert") or {}, False
        self._places.clear()
        self._updated[session.id] = dig(info, "time", "updated")
        for message in entry["messages"]:
            self.attempt(self._message, session, message)

    def finish(self) -> None:
        for session in self.sessions:
            session.at("end", self._updated[session.id])  # an undo changes no message

    def _message(self, session: Session, message: Entry) -> None:
        """Release 1 has `info` and `parts`. Release 2 has one flat object."""
        info = message.get("info") or message
        kind, time = info.get("role") or info["type"], dig(info, "time", "created")
        # A fork copies messages under new ids, but with their times.
        place = f"opencode {session.id if session.parent or not time else ''} {time} {kind}"
        self._places[place] += 1
        place += f" {self._places[place]}"
        session.at(place, time)
        self._is_reverted |= bool(self._revert) and info.get("id") == self._revert.get("messageID")
        if self._is_reverted:
            session.retract_entries([place])
        if kind == "user":
            self._prompt(session, message)
        elif kind == "assistant":
            self._reply(session, info, blocks(message.get("parts") or message.get("content")))
        elif kind == "shell":
            session.call(kind, "Shell", info.get("command"))
            succeeded = info["exit"] == 0 if "exit" in info else None
            session.result(kind, text_of(dig(info, "output", "output")), succeeded)
        elif kind == "compaction":
            session.say("system", text_of(info.get("summary")), "Compaction")
        elif kind in ("synthetic", "system", "skill"):
            session.say("system", text_of(info.get("text")))
        elif kind not in _BOOKKEEPING:
            self.unknown(kind)

    def _prompt(self, session: Session, message: Entry) -> None:
        typed, files = [], blocks(message.get("files"))
        for part in blocks(message.get("parts") or message.get("text")):
            if part.get("type") == "file":
                files.append(part)
            elif part.get("synthetic") or part.get("ignored") or part.get("type") == "subtask":
                session.say("system", text_of(part.get("text") or part.get("prompt")))
            elif part.get("type") == "text":
                typed.append(text_of(part))
        session.prompt(*typed)
        attach(session, (file.get("filename") or file.get("name") for file in files))

    def _reply(self, session: Session, info: Entry, parts: list[Entry]) -> None:
        tokens = info.get("tokens")
        session.model = info.get("modelID") or dig(info, "model", "id") or session.model
        session.tokens_in += total(tokens, "input") + total(dig(tokens, "cache"), "read", "write")
        session.tokens_out += total(tokens, "output", "reasoning")
        session.cost += amount(info.get("cost"))
        for part in parts:
            kind = part.get("type")
            if kind == "tool":
                _tool(session, part.get("tool") or part.get("name"), part["state"])
            elif kind == "text" and info.get("summary") is True:
                session.say("system", text_of(part), "Compaction")
            elif kind == "text":
                session.say("system" if part.get("synthetic") else "assistant", text_of(part))
            elif kind not in _BOOKKEEPING and kind not in ("file", "compaction"):
                self.unknown(kind)


def _tool(session: Session, name: object, state: Entry) -> None:
    status, given = state.get("status"), state.get("input")
    if status in ("pending", "streaming"):  # its input is not whole yet
        return
    if name == "question" and dialogs.are_questions(questions := dig(given, "questions")):
        dialogs.ask(session, questions)
        answers = zip(questions, dig(state, "metadata", "answers") or (), strict=False)
        dialogs.answer(session, ((q["question"], ", ".join(chosen)) for q, chosen in answers))
        return
    session.call(name, name, given)
    if status == "error":
        error = state.get("error")
        session.result(name, text_of(dig(error, "message") or error), False)
    elif status == "completed":
        # A command that was stopped, or that timed out, has null for its exit code.
        succeeded = (state.get("metadata") or {}).get("exit", 0) == 0
        session.result(name, text_of(state.get("output") or state.get("content")), succeeded)
