"""Antigravity's transcripts: numbered steps, where a tool's result follows its call."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from whywiki.sources import dialogs
from whywiki.sources.antigravity_home import LOGS, conversation_folder, parent_of, workspace_of
from whywiki.sources.log import Entry
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, digest, text_of

_UNSHOWN = ("CONVERSATION_HISTORY", "EPHEMERAL_MESSAGE")
_MODEL = re.compile(r"`Model Selection` from .{1,99}? to (.{1,99}?)\.(?:\s|\Z)")
_TIMES = re.compile(r"\A(?:(?:Created|Completed) At: .*\n?)+")
_INDENT = re.compile(r"^\t+", re.M)
_COMMAND_ENDED = re.compile(
    r"The command (?:completed successfully|\w+ with (?:exit )?code:? (-?\d+))"
)
_EDITED = ("Created file ", "The following changes were made")
_ANSWER = re.compile(r"^A(\d+): (.*(?:\n(?!A\d+: ).*)*)", re.M)
_ENCODED = re.compile(r'["\[{].*|true|false|-?\d+', re.S)


@dataclass(eq=False)
class _Call:
    """A call that awaits its result."""

    name: object = None
    is_edit: bool = False
    questions: list[Entry] | None = None


class Antigravity(Reader):
    name, source = "antigravity", "Antigravity"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return "step_index" in entry and "source" in entry and "type" in entry

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(Path.home() / ".gemini", f"antigravity*/brain/*/{LOGS}/transcript*.jsonl")]

    def start(self) -> None:
        self._opening = ""
        self._steps: dict[int, str] = {}  # the place of each step that stands
        self._waiting: list[_Call] = []

    def feed(self, entry: Entry) -> None:
        kind, text = entry["type"], text_of(entry.get("content"))
        session = self.sessions[0] if self.sessions else self._open(entry)
        number, time = int(entry["step_index"]), entry.get("created_at")
        place = f"{self._opening} {number} {time}"
        if kind == "USER_INPUT" and self._steps.get(number) != place:
            self._rewind_to(session, number)
        self._steps[number] = place
        session.at(place, time)
        if kind == "USER_INPUT":
            _prompt(session, text, entry["source"] == "USER_EXPLICIT")
        elif kind == "PLANNER_RESPONSE":
            session.say("assistant", text)
            self._waiting = [self._call(session, call) for call in blocks(entry.get("tool_calls"))]
        elif entry["source"] == "MODEL":
            self._result(session, _TIMES.sub("", text).strip(), entry.get("status"))
        elif kind not in _UNSHOWN:
            session.say("system", text, "Compaction" if kind == "CHECKPOINT" else None)
        if kind in ("USER_INPUT", "ERROR_MESSAGE"):  # a call may have ended without a result
            self._waiting = []

    def _open(self, first: Entry) -> Session:
        folder = conversation_folder(self.log.path)
        self._opening = digest(first.get("created_at"), text_of(first.get("content"))[:200])
        name = folder.name if folder else f"antigravity-{self._opening}"
        session = self.begin(self.beside("id", lambda: name))
        session.cwd = self.beside("folder", lambda: folder and workspace_of(folder))
        session.parent = self.beside("parent", lambda: folder and parent_of(folder))
        session.entry_point = "subagent" if session.parent else None
        return session

    def _rewind_to(self, session: Session, number: int) -> None:
        """A prompt under a number that was used before replaces that step and the later ones."""
        if number in self._steps:
            for later in [step for step in self._steps if step >= number]:
                session.retract_entries([self._steps.pop(later)])

    def _call(self, session: Session, call: Entry) -> _Call:
        name, given = call.get("name"), _arguments(call.get("args") or {})
        if name == "ask_question" and dialogs.are_questions(given.get("questions")):
            dialogs.ask(session, given["questions"])
            return _Call(questions=given["questions"])
        waiting = _Call(name, is_edit="TargetFile" in given)
        if name == "run_command":
            folder = text_of(given.get("Cwd"))
            if not session.cwd and ".gemini" not in folder:  # its own scratch folder
                session.cwd = folder
            given = {"command": given.get("CommandLine")}
        elif waiting.is_edit:
            given = {"path": given.pop("TargetFile"), **given}
        session.call(waiting, name, given)
        return waiting

    def _result(self, session: Session, output: str, status: object) -> None:
        call = self._waiting.pop(0) if self._waiting else _Call()
        if call.questions:
            asked = {str(n): each["question"] for n, each in enumerate(call.questions, 1)}
            dialogs.answer(session, ((asked[n], words) for n, words in _ANSWER.findall(output)))
            return
        succeeded: bool | None = None
        if status == "ERROR":
            succeeded = False
        elif call.name == "run_command":  # one that failed is `DONE` as well
            output = _INDENT.sub("", output)
            if ended := _COMMAND_ENDED.match(output):
                succeeded = ended[1] in (None, "0")
        elif status == "DONE" and (not call.is_edit or output.startswith(_EDITED)):
            succeeded = True
        session.result(call, output, succeeded)


def _prompt(session: Session, text: str, is_persons: bool) -> None:
    request, is_tagged, context = text.rpartition("</USER_REQUEST>")
    if model := _MODEL.search(context):
        session.model = model[1]
    words = request.partition("<USER_REQUEST>")[2].strip() if is_tagged else text
    if is_persons or session.parent:
        session.prompt(words)
    else:
        session.say("system", words)


def _arguments(given: Entry) -> Entry:
    """The short form of a transcript holds each argument as JSON within a string."""
    plain = dict(given)
    encoded = [
        key for key, value in given.items() if isinstance(value, str) and _ENCODED.fullmatch(value)
    ]
    if len(encoded) > len(given) / 2:  # in the full form, a few may look like JSON by chance
        for key in encoded:
            with suppress(ValueError):  # it was cut short
                plain[key] = json.loads(given[key])
    return plain
