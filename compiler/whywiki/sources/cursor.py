"""The chats of Cursor's editor, from its database."""

from pathlib import Path
from typing import Any

from whywiki.sources import dialogs
from whywiki.sources.documents import attach
from whywiki.sources.log import Entry
from whywiki.sources.places import application_folders, path_of
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import arguments_text, blocks, decoded, dig, seconds, text_of, total
from whywiki.vault.calls.layout import is_shell

_USER = 1  # a message's type; the assistant's is 2
_PATH_FIELDS = ("relativeWorkspacePath", "target_file", "targetFile", "file_path")


class Cursor(Reader):
    name, source = "cursor", "Cursor"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        return entry.get("type") == "head" and "composerId" in entry

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        return [(home, "User/globalStorage/state.vscdb") for home in application_folders("Cursor")]

    def start(self) -> None:
        self._chat: Entry = self.beside("chat", dict)

    def feed(self, entry: Entry) -> None:
        if self.recognises(entry):
            session = self.begin(entry["composerId"])
            session.title, session.cwd = self._chat.get("title"), self._chat.get("folder")
            session.parent = self._chat.get("parent")
            session.entry_point = "subagent" if session.parent else None
            _set_model(session, self._chat.get("model"))
        elif "text" in entry or "toolFormerData" in entry or "thinking" in entry:
            _message(self.sessions[-1], entry)
        else:
            self.faults["message that the database lists but lacks"] += 1

    def finish(self) -> None:
        for session in self.sessions:
            session.started = session.started or seconds(self._chat.get("started"))


def _set_model(session: Session, name: str | None) -> None:
    if name and name != "default":
        session.model = name


def _message(session: Session, message: Entry) -> None:
    text = text_of(message.get("text"))
    session.at(
        f"cursor {message.get('bubbleId') or len(session.messages)}", message.get("createdAt")
    )
    session.cwd = session.cwd or path_of(next(iter(message.get("workspaceUris") or ()), None))
    _set_model(session, dig(message, "modelInfo", "modelName"))
    session.tokens_in += total(message.get("tokenCount"), "inputTokens")
    session.tokens_out += total(message.get("tokenCount"), "outputTokens")
    if message.get("isSimulatedMsg"):  # the editor wrote it
        session.say("system", text)
    elif message.get("type") == _USER:
        session.prompt(text)
        files = blocks(dig(message, "context", "fileSelections"))
        attach(session, (path_of(f.get("uri")) for f in files if not f.get("addedWithoutMention")))
    elif not message.get("isThought"):
        session.say("assistant", text)
    if dig(message, "toolFormerData", "name"):
        _tool(session, message["toolFormerData"])


def _tool(session: Session, call: Entry) -> None:
    name, result = call["name"], decoded(call.get("result"))
    given = decoded(call.get("params") or call.get("rawArgs"))
    if name == "ask_question" and (questions := blocks(dig(given, "questions"))):
        _dialog(session, questions, blocks(dig(result, "answers")))
        return
    if name == "create_plan" and session.say(
        "assistant", text_of(dig(given, "plan")), dialogs.PLAN
    ):
        return
    session.call(name, name, _essentials(name, given))
    if call.get("status") in ("completed", "error", "cancelled"):
        output = dig(result, "output") if is_shell(name) and isinstance(result, dict) else result
        session.result(name, arguments_text(output or call.get("error")), _succeeded(call, result))


def _essentials(name: str, given: Any) -> object:
    """Leave out a command's parse tree, and give a file's path first and under one name."""
    if not isinstance(given, dict):
        return given
    if is_shell(name) and "command" in given:
        return {"command": given["command"]}
    path = next(filter(None, map(given.get, _PATH_FIELDS)), None)
    rest = {key: value for key, value in given.items() if key not in _PATH_FIELDS}
    return {"path": path, **rest} if path else given


def _succeeded(call: Entry, result: Any) -> bool | None:
    is_refused = call.get("userDecision") == "rejected" or dig(result, "rejected")
    is_failed = dig(call, "additionalData", "status") == "error" or dig(result, "applyFailed")
    if call["status"] != "completed" or is_refused or is_failed:
        return False
    if not is_shell(call["name"]):
        return True
    codes = (dig(result, "exitCodeV2"), dig(result, "exitCode"))
    return next((code == 0 for code in codes if code is not None), None)


def _dialog(session: Session, questions: list[Entry], answers: list[Entry]) -> None:
    dialogs.ask(session, [each | {"question": each.get("prompt", "")} for each in questions])
    answer_to = {answer.get("questionId"): answer for answer in answers}
    given = []
    for question in questions:
        answer = answer_to.get(question.get("id"), {})
        chosen = answer.get("selectedOptionIds") or ()
        words = [o.get("label") for o in blocks(question.get("options")) if o.get("id") in chosen]
        words.append(answer.get("freeformText"))
        given.append((question.get("prompt", ""), ", ".join(filter(None, words))))
    dialogs.answer(session, given)
