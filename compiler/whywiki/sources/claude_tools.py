"""Claude Code's tool calls. Some of them are speech: dialogs, plans and chat replies."""

import re
from typing import Any

from whywiki.sources import dialogs
from whywiki.sources.log import Entry
from whywiki.sources.session import Session
from whywiki.sources.values import text_of

_CHAT_REPLY = re.compile(r"mcp__.+__(?:reply|edit_message)")
_REFUSAL = "The user doesn't want to proceed"
_USER_SAID = re.compile(r"the user said:\n(.*?)(?:\n\nNote: The user's next message.*)?\Z", re.S)
_DISMISSED = "The user wants to clarify these questions"
_LISTED_ANSWER = re.compile(r'^- "(.*)"\n +Answer: (.*(?:\n(?!- ").*)*)', re.M)
_QUOTED_ANSWER = re.compile(r'"([^"]+)"="((?:(?!"=").)*?)"(?=[,.] |\.?\Z)', re.S)
_NUMBERED_ANSWER = re.compile(r"^(\d+)\. (.*(?:\n(?!\d+\. ).*)*)", re.M)


class Tools:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._spoken: dict[object, tuple[str, Entry]] = {}  # the calls that await their result

    def call(self, block: Entry) -> None:
        name, given = str(block.get("name")), block.get("input")
        fields = given if isinstance(given, dict) else {}
        if name.endswith("AskUserQuestion") and dialogs.are_questions(fields.get("questions")):
            label = dialogs.QUESTION
            dialogs.ask(self._session, fields["questions"])
        elif name.endswith("ExitPlanMode"):
            label = dialogs.PLAN
            self._session.say("assistant", text_of(fields.get("plan")), label)
        elif _CHAT_REPLY.fullmatch(name) and isinstance(fields.get("text"), str):
            label = "Reply"
            self._session.say("assistant", fields["text"], label)
        else:
            self._session.call(block.get("id"), name, given)
            return
        self._spoken[block.get("id")] = label, fields

    def result(self, block: Entry, details: Any) -> None:
        session, text = self._session, text_of(block.get("content"))
        label, fields = self._spoken.pop(block.get("tool_use_id"), (None, {}))
        details = details if isinstance(details, dict) else {}
        refused = text.startswith(_REFUSAL)
        said = found[1] if refused and (found := _USER_SAID.search(text)) else ""
        if not label:
            succeeded = not (block.get("is_error") or refused or details.get("interrupted"))
            session.result(block.get("tool_use_id"), "Rejected." if said else text, succeeded)
            session.say("user", said, dialogs.TOOL_REJECTED)
        elif label == dialogs.QUESTION and (answers := _answers(fields, details, text)):
            dialogs.answer(session, answers)
        elif label == dialogs.QUESTION and said and not said.startswith(_DISMISSED):
            session.say("user", said, dialogs.ANSWER)
        elif label == dialogs.PLAN and (refused or (block.get("is_error") and "reject" in text)):
            session.say("user", said or "(rejected)", dialogs.PLAN_REJECTED)
        elif label == dialogs.PLAN and not block.get("is_error"):
            approved = text_of(details.get("plan"))  # the person may have edited it
            if approved.strip() != text_of(fields.get("plan")).strip():
                session.say("assistant", approved, dialogs.PLAN)
            session.say("user", "(approved)", dialogs.PLAN_APPROVED)
        elif label == dialogs.QUESTION or block.get("is_error"):
            session.say("system", text, label)


def _answers(fields: Entry, details: Entry, text: str) -> list[tuple[str, str]]:
    if isinstance(details.get("answers"), dict):
        annotations = details.get("annotations") or {}
        return [
            (question, _with_notes(given, (annotations.get(question) or {}).get("notes")))
            for question, given in details["answers"].items()
        ]
    if text.startswith("User responses:"):  # Conductor's own dialog
        asked = {str(n): q["question"] for n, q in enumerate(fields["questions"], 1)}
        return [(asked.get(n, n), given) for n, given in _NUMBERED_ANSWER.findall(text)]
    return _LISTED_ANSWER.findall(text) or _QUOTED_ANSWER.findall(text)


def _with_notes(given: object, notes: str | None) -> str:
    chosen = ", ".join(map(str, given)) if isinstance(given, list) else str(given)
    parts = ["" if chosen == "(notes only)" else chosen, notes if notes != chosen else ""]
    return "\n\n".join(filter(None, parts))
