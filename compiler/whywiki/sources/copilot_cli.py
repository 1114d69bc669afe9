"""GitHub Copilot CLI's event logs, which hold a session and its sub-agents."""

import re
from pathlib import Path

import yaml

from whywiki.sources import dialogs
from whywiki.sources.documents import attach
from whywiki.sources.log import Entry
from whywiki.sources.places import configured
from whywiki.sources.reader import Reader
from whywiki.sources.session import Session
from whywiki.sources.values import blocks, decoded, dig, text_of, total
from whywiki.vault.calls.layout import is_shell

# An event's type is a family, a dot and a name. New names come with every release.
_FAMILIES = {
    *("abort", "assistant", "command", "elicitation", "exit_plan_mode", "external_tool", "hook"),
    *("instruction", "mcp", "model", "permission", "session", "skill", "subagent", "system"),
    *("tool", "user", "user_input"),
}
_EXIT_CODE = re.compile(r"<[^<>\n]{0,99}with exit code (-?\d+)>\s*\Z")
_ANSWER = re.compile(r"User (?:selected|responded):(.*)", re.S)


class CopilotCli(Reader):
    name, source = "copilot-cli", "Copilot CLI"
    tells_what_stands = True

    @staticmethod
    def recognises(entry: Entry) -> bool:
        is_event = entry.get("type") in ("session.start", "user.message", "assistant.message")
        return is_event and isinstance(entry.get("data"), dict)

    @staticmethod
    def usual_places() -> list[tuple[Path, str]]:
        states = configured("COPILOT_HOME", "~/.copilot") / "session-state"
        return [(states, "*/events.jsonl"), (states, "*.jsonl")]

    def start(self) -> None:
        self._threads: dict[object, Session] = {}  # None is the session; the rest, its sub-agents
        self._seen: set[object] = set()
        self._calls: dict[object, tuple[str, str]] = {}  # each one's tool, and what it asked

    def feed(self, entry: Entry) -> None:
        kind, data = entry["type"], entry.get("data") or {}
        place = entry.get("id") or f"{entry.get('timestamp')} {len(self._seen)}"
        if place in self._seen:
            return
        self._seen.add(place)
        if kind == "session.start" or not self._threads:
            self._open(data)
        session = self._thread(entry.get("agentId") or data.get("parentToolCallId"))
        session.at(str(place), entry.get("timestamp"))
        if kind == "user.message":
            _prompt(session, data)
        elif kind == "assistant.message":
            session.model = data.get("model") or session.model
            session.tokens_out += total(data, "outputTokens")
            session.say("assistant", text_of(data.get("content")))
        elif kind == "tool.execution_start":
            self._call(session, data)
        elif kind == "tool.execution_complete":
            self._result(session, data)
        elif kind == "permission.completed":
            session.say("user", text_of(dig(data, "result", "feedback")), dialogs.TOOL_REJECTED)
        elif kind == "session.compaction_complete":
            session.say("system", text_of(data.get("summaryContent")), "Compaction")
        elif kind in ("system.notification", "session.error"):
            session.say("system", text_of(data.get("content") or data.get("message")))
        elif kind == "session.shutdown":
            models = (data.get("modelMetrics") or {}).values()
            session.count(kind, sum(total(m.get("usage"), "inputTokens") for m in models), 0)
        elif kind.partition(".")[0] not in _FAMILIES:
            self.unknown(kind)

    def _open(self, data: Entry) -> None:
        # The log is `<id>/events.jsonl`, or in early releases `<id>.jsonl`.
        named = self.log.path.absolute().parent.name if self.log.stem == "events" else self.log.stem
        session = self.begin(data.get("sessionId") or self.beside("id", lambda: named))
        context = data.get("context") or {}
        session.cwd, session.branch = context.get("cwd"), context.get("branch")
        session.repository = context.get("repository")
        session.title = self.beside("title", self._title)
        if parent := data.get("detachedFromSpawningParentSessionId"):
            session.parent, session.entry_point = parent, "subagent"
        self._threads = {None: session}

    def _title(self) -> str | None:
        try:
            text = self.log.path.with_name("workspace.yaml").read_bytes()
            workspace = yaml.load(text, yaml.BaseLoader)
        except (OSError, yaml.YAMLError):
            return None
        return text_of(dig(workspace, "name") or dig(workspace, "summary"))

    def _thread(self, agent: object) -> Session:
        if agent not in self._threads:
            main = self._threads[None]
            child = self._threads[agent] = self.begin(f"{main.id}:agent-{agent}")
            child.parent, child.entry_point = main.id, "subagent"
            child.cwd, child.repository, child.branch = main.cwd, main.repository, main.branch
        return self._threads[agent]

    def _call(self, session: Session, data: Entry) -> None:
        name, given = str(data.get("toolName")), decoded(data.get("arguments"))
        question = dig(given, "question") or dig(given, "message") if name == "ask_user" else ""
        self._calls[data.get("toolCallId")] = name, question
        if question:
            dialogs.ask(session, [{"question": question, "options": given.get("choices")}])
        elif name == "task_complete":  # its summary is the closing reply
            session.say("assistant", text_of(dig(given, "summary")))
        else:
            session.call(data.get("toolCallId"), name, given)

    def _result(self, session: Session, data: Entry) -> None:
        name, question = self._calls.pop(data.get("toolCallId"), ("", ""))
        output = text_of(dig(data, "result", "content") or dig(data, "error", "message"))
        if question and (answer := _ANSWER.match(output)):
            dialogs.answer(session, [(question, answer[1])])
        elif question:
            session.say("system", output, dialogs.QUESTION)
        elif name != "task_complete":
            succeeded = data.get("success")
            if succeeded and is_shell(name):  # `success` only says that the command was started
                code = _EXIT_CODE.search(output)
                succeeded = code[1] == "0" if code else None
            session.result(data.get("toolCallId"), output, succeeded)


def _prompt(session: Session, data: Entry) -> None:
    text, origin = text_of(data.get("content")), data.get("source") or "user"
    is_task = session.entry_point == "subagent" and origin.startswith("agent-")
    if (
        (origin != "user" and not is_task)
        or data.get("isAutopilotContinuation")
        or text.startswith("<system_notification>")
    ):
        session.say("system", text)
        return
    session.prompt(text)
    attach(session, (file.get("path") for file in blocks(data.get("attachments"))))
