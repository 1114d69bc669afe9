"""A reply in VS Code's chat: pieces of text, with tool calls, edits and questions among them."""

import re
from typing import Any

from whywiki.sources import dialogs
from whywiki.sources.log import Entry
from whywiki.sources.places import path_of
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, dig, text_of
from whywiki.vault.speech.inline import file_name

_EDITS = ("textEditGroup", "notebookEditGroup")
_DENIED, _SKIPPED = 0, 5  # the answers to a request for permission under which nothing ran
# The editor shows an edit inside a code block, which is empty without it.
_OPENING_FENCE = re.compile(r"^`{3,}[\w+#-]*\s*\Z", re.M)
_CLOSING_FENCE = re.compile(r"\A\s*`{3,}$", re.M)


def add_reply(session: Session, parts: list[Entry]) -> None:
    """Add a reply's turns. Its pieces of text are joined up to each action."""
    # A call is listed again whenever its state changes.
    calls = {part.get("toolCallId") or id(part): part for part in parts}
    pieces: list[str] = []
    is_in_edit = False
    for part in parts:
        kind = part.get("kind")
        if words := _words(part):
            pieces.append(_CLOSING_FENCE.sub("", words) if is_in_edit else words)
            is_in_edit = False
        if kind not in (*_EDITS, "toolInvocationSerialized", "questionCarousel"):
            continue
        text, pieces = "".join(pieces), []
        if kind in _EDITS and len(re.findall(r"^```", text, re.M)) % 2:
            text, is_in_edit = _OPENING_FENCE.sub("", text), True
        session.say("assistant", text)
        if kind in _EDITS:
            session.call(kind, "edit", {"path": path_of(part.get("uri"))})
            session.result(kind, "", part.get("done") or None)
        elif kind == "questionCarousel":
            _dialog(session, blocks(part.get("questions")), part.get("data"))
        elif call := calls.pop(part.get("toolCallId") or id(part), None):
            _call(session, call)
    session.say("assistant", "".join(pieces))


def _words(part: Entry) -> str:
    kind = part.get("kind")
    if kind == "inlineReference":  # a file, a place in a file, or a symbol
        target = part.get("inlineReference")
        name = part.get("name") or dig(target, "name") or path_of(dig(target, "uri") or target)
        return file_name(name) if name else ""
    if kind in ("markdownContent", "markdownVuln"):
        return _markdown(part.get("content"))
    return "" if kind else _markdown(part.get("value") or part.get("text"))


def _markdown(value: Any) -> str:
    """Text is a string, or an object that holds it with options for showing it."""
    return text_of(value.get("value") if isinstance(value, dict) else value)


def _call(session: Session, call: Entry) -> None:
    name, details = call.get("toolId"), call.get("toolSpecificData") or {}
    result, succeeded = call.get("resultDetails"), None
    output = "\n".join(_markdown(each) for each in blocks(dig(result, "output")))
    given: object = dig(result, "input") or _markdown(call.get("invocationMessage"))
    if details.get("kind") == "terminal":
        line = details.get("commandLine") or {}
        command = line.get("userEdited") or line.get("toolEdited") or line.get("original")
        given = {"command": command or details.get("command")}
        output = text_of(dig(details, "terminalCommandOutput", "text")) or output
        if (code := dig(details, "terminalCommandState", "exitCode")) is not None:
            succeeded = code == 0
    elif details.get("kind") == "subagent":
        given, output = details.get("prompt") or given, text_of(details.get("result"))
    permission = call.get("isConfirmed")
    is_refused = permission is False or dig(permission, "type") in (_DENIED, _SKIPPED)
    session.call(name, name, given)
    session.result(name, output, False if is_refused or dig(result, "isError") else succeeded)


def _dialog(session: Session, questions: list[Entry], answers: object) -> None:
    asked, given = [], []
    for question in questions:
        words = _markdown(question.get("message") or question.get("title"))
        asked.append({"question": words, "options": question.get("options")})
        given.append((words, _chosen(question, dig(answers, question.get("id")))))
    dialogs.ask(session, asked)
    dialogs.answer(session, given)


def _chosen(question: Entry, answer: Any) -> str:
    if isinstance(answer, dict):
        values = [answer.get("selectedValue"), *(answer.get("selectedValues") or ())]
        values.append(answer.get("freeformValue"))
    else:
        values = answer if isinstance(answer, list) else [answer]
    labels = {str(each.get("value")): each.get("label") for each in blocks(question.get("options"))}
    return ", ".join(str(labels.get(str(value)) or value) for value in values if value)
