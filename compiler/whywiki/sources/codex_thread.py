"""One Codex thread, built from the items and events of its rollout."""

import json
import re
from typing import Any

from whywiki.sources import dialogs
from whywiki.sources.log import Entry
from whywiki.sources.session import Message, Session
from whywiki.sources.values import digest, text_of, texts, total
from whywiki.vault.injected import split_prompt

_INTERFACES = ("codex-tui", "codex_cli_rs", "codex_vscode", "Codex Desktop")
_TWIN_DISTANCE = 20
_AUTOMATION = re.compile(r"Automation:.*\nAutomation ID:")
_CWD = re.compile(r"<environment_context>\s*<cwd>(.*?)</cwd>")
_IMAGE = re.compile(r"</?image\b[^>]*>|\[image\]")
_PLAN = re.compile(r"^<proposed_plan>(.*?)</proposed_plan>", re.S | re.M)


class Thread:
    """Messages come twice: as the items that the model saw, and as the events that were shown."""

    def __init__(self, session: Session, meta: Entry, time: object) -> None:
        self.session, self._meta = session, meta
        git, root = meta.get("git") or {}, meta.get("session_id")
        session.cwd, session.branch = meta.get("cwd"), git.get("branch")
        session.repository = git.get("repository_url")
        session.parent = (
            _dig(meta, "source", "subagent", "thread_spawn", "parent_thread_id")
            or meta.get("forked_from_id")
            or meta.get("parent_thread_id")
            or _dig(meta, "history_base", "thread_id")
            or (root if root != session.id else None)
        )
        self.first_ordinal = total(meta, "subagent_history_start_ordinal")
        self.turn = str(meta.get("forked_from_id") or session.id)
        session.at(self.turn, time)
        self._has_turn_ids = self._has_events = self._reviewing = False
        self._signals: set[str] = set()
        self._unpaired: list[tuple[str, str, Message | None]] = []  # stream, words, message
        self._questions: dict[object, list[Entry]] = {}

    def context(self, payload: Entry) -> None:
        self.session.model = payload.get("model") or self.session.model
        if payload.get("turn_id"):
            self.turn, self._has_turn_ids = str(payload["turn_id"]), True

    def event(self, event: Entry) -> None:
        session = self.session
        shown = event["item"] if event.get("type") == "item_completed" else event
        match shown.get("type"):
            case "task_started":
                self._unpaired.clear()
                self.context(event)
            case "user_message" | "UserMessage":
                self._has_events = True
                self._prompt("event", texts(shown.get("message") or shown.get("content")))
            case "agent_message" | "AgentMessage":
                self._reply("event", text_of(shown.get("message") or shown.get("content")))
            case "entered_review_mode" | "EnteredReviewMode":
                self._reviewing = True
                self._signals.add("review")
                session.say("user", f"/review {shown.get('user_facing_hint') or ''}")
            case "exited_review_mode" | "ExitedReviewMode":
                self._reviewing = False
            case "thread_rolled_back" if event.get("num_turns"):
                said = enumerate(session.messages)
                prompts = [n for n, message in said if message.role == "user" and not message.label]
                session.retract(prompts[-event["num_turns"] :][0])
            case "token_count":
                usage = _dig(event, "info", "total_token_usage")
                session.count("all", total(usage, "input_tokens"), total(usage, "output_tokens"))

    def item(self, item: Entry) -> bool:
        """Return whether the item's type is known."""
        session, kind, call_id = self.session, str(item.get("type")), item.get("call_id")
        if kind == "message" and item["role"] == "user":
            if not session.cwd and (cwd := _CWD.match(text_of(item["content"]))):
                session.cwd = cwd[1]
            self._prompt("item", texts(item["content"]))
        elif kind == "message" and item["role"] == "assistant":
            self._reply("item", text_of(item["content"]))
        elif kind.endswith("_call"):
            given = _decoded(item.get("arguments") or item.get("input") or item.get("action"))
            if item.get("name") == "request_user_input":
                dialogs.ask(session, self._questions.setdefault(call_id, given["questions"]))
            else:
                session.call(call_id, item.get("name") or kind.removesuffix("_call"), given)
        elif kind.endswith("_output"):
            self._output(call_id, _decoded(item.get("output")))
        else:
            return kind == "message"
        return True

    def _output(self, call_id: object, output: Any) -> None:
        questions = self._questions.pop(call_id, None)
        if questions and (answers := _dig(output, "answers")):
            given = [(q["question"], _dig(answers, q.get("id"), "answers")) for q in questions]
            dialogs.answer(self.session, [(question, text_of(a)) for question, a in given])
        elif isinstance(output, dict):
            inner = text_of(output.get("output") or output.get("content"))
            # Newer rollouts state the exit code in the output's own text.
            code = _dig(output, "metadata", "exit_code")
            succeeded = None if code is None else code == 0
            self.session.result(call_id, inner or json.dumps(output, ensure_ascii=False), succeeded)
        else:
            self.session.result(call_id, text_of(output))

    def _prompt(self, stream: str, words: list[str]) -> None:
        typed = "".join(t for block in words for role, t in split_prompt(block) if role == "user")
        if typed and self._is_twin(stream, typed):
            return
        if typed and not self._has_turn_ids:  # then the prompts so far name the turn
            self.turn = digest(self.turn, typed)
        kept = [block for block in words if block == "[image]" or not _IMAGE.fullmatch(block)]
        if message := self.session.prompt(*kept):
            self._unpaired.append((stream, _letters(typed), message))
            if not self._signals and _AUTOMATION.match(typed):
                self._signals.add("schedule")
            if not self._reviewing and not typed.startswith("/review"):
                self._signals.add("prompt")

    def _reply(self, stream: str, text: str) -> None:
        for held, _, message in self._unpaired:
            # Where prompts are shown as events, one that was never shown is injected.
            if message and held == "item" and self._has_events:
                message.role = "system"
        self._unpaired = [entry for entry in self._unpaired[-_TWIN_DISTANCE:] if not entry[2]]
        if not self._is_twin(stream, text):
            self._unpaired.append((stream, _letters(text), None))
            for number, piece in enumerate(_PLAN.split(text)):
                self.session.say("assistant", piece, dialogs.PLAN if number % 2 else None)

    def _is_twin(self, stream: str, text: str) -> bool:
        letters = _letters(text)
        for entry in self._unpaired:
            if entry[0] != stream and entry[1] == letters:
                self._unpaired.remove(entry)
                return True
        return False

    def entry_point(self) -> str | None:
        meta, source = self._meta, self._meta.get("source")
        started_by, originator = meta.get("thread_source"), meta.get("originator")
        if _dig(source, "subagent") == "review":
            return "review"
        if isinstance(source, dict) and source.keys() & {"subagent", "internal"}:
            return "subagent"
        if started_by in ("subagent", "guardian_review", "memory_consolidation"):
            return "subagent"
        if "review" in self._signals:
            return "mixed" if "prompt" in self._signals else "review"
        if started_by == "automation" or "schedule" in self._signals:
            return "schedule"
        if originator == "Claude Code":
            return "sdk"
        if source in ("exec", "mcp") or originator == "codex_exec":
            return "exec"
        return "keyboard" if source in ("cli", "vscode") or originator in _INTERFACES else None


def _letters(text: str) -> str:
    return digest("".join(_IMAGE.sub("", text).split()))


def _dig(value: Any, *keys: object) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _decoded(value: Any) -> Any:
    """Arguments and outputs are often JSON inside a string."""
    try:
        return json.loads(value) if isinstance(value, str) and value.startswith("{") else value
    except ValueError:
        return value
