"""One Codex thread, built from the items and events of its rollout."""

import json
import re
from collections.abc import Callable
from typing import Any

from whywiki.sources import dialogs
from whywiki.sources.log import Entry
from whywiki.sources.session import Message, Session
from whywiki.sources.values import blocks, decoded, dig, digest, text_of, texts, total
from whywiki.vault.speech.codex_directives import without_directives
from whywiki.vault.speech.injected import prompt_parts
from whywiki.vault.speech.material import PASTED

_INTERFACES = ("codex-tui", "codex_cli_rs", "codex_vscode", "Codex Desktop")
_TWIN_DISTANCE = 20
_AUTOMATION = re.compile(r"Automation:.*\nAutomation ID:")
_CWD = re.compile(r"<environment_context>\s*<cwd>(.*?)</cwd>")
_IMAGE = re.compile(r"</?image\b[^>]*>|\[image\]")
_PLAN = re.compile(r"^<proposed_plan>(.*?)</proposed_plan>", re.S | re.M)
_PASTED_FILE = re.compile(r"[/\\]attachments[/\\]([0-9a-f-]{36})[/\\]([^/\\:\n]{1,80}\.txt)$", re.M)
_DIALOG, _ASYNC_DIALOG = "request_user_input", "request_user_input_async"
_ASYNC_ANSWERS = re.compile(
    r"\s*<send_user_message_question_reply>(.*)</send_user_message_question_reply>(.*)", re.S
)


class Thread:
    """Messages come twice: as the items that the model saw, and as the events that were shown."""

    def __init__(
        self,
        session: Session,
        meta: Entry,
        time: object,
        paste: Callable[[str, str], str],
        *,
        is_revert: bool,
    ) -> None:
        """`paste` gives the text of a pasted file, by its folder and name."""
        self.session, self._meta, self._paste = session, meta, paste
        git, root = meta.get("git") or {}, meta.get("session_id")
        session.cwd, session.branch = meta.get("cwd"), git.get("branch")
        session.repository = git.get("repository_url")
        session.parent = (
            dig(meta, "source", "subagent", "thread_spawn", "parent_thread_id")
            or meta.get("forked_from_id")
            or meta.get("parent_thread_id")
            or (None if is_revert else dig(meta, "history_base", "thread_id"))
            or (root if root != session.id else None)
        )
        self.first_ordinal = total(meta, "subagent_history_start_ordinal")
        self.turn = str(meta.get("forked_from_id") or session.id)
        session.at(self.turn, time)
        self._has_turn_ids = self._has_events = self._reviewing = False
        self._signals: set[str] = set()
        self._unpaired: list[tuple[str, str, Message | None]] = []  # stream, words, message
        self._questions: dict[object, list[Entry]] = {}
        self._async_calls: set[object] = set()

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
            case "thread_name_updated":
                session.title = event.get("thread_name")
            # One with questions shows a dialog, which its call has given already.
            case "agent_message" | "AgentMessage" if not shown.get("questions"):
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
                usage = dig(event, "info", "total_token_usage")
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
        elif kind == "transcript_segment":  # of a voice call
            session.say("user" if item["role"] == "user" else "assistant", item["text"])
        elif kind == "agent_message":  # from another agent
            session.say("system", text_of(item.get("content")), "Agent message")
        elif kind.endswith("_call"):
            given = decoded(item.get("arguments") or item.get("input") or item.get("action"))
            self._call(call_id, item.get("name") or kind.removesuffix("_call"), given)
        elif kind.endswith("_output"):
            self._output(call_id, decoded(item.get("output")))
        else:
            return kind == "message"
        return True

    def _call(self, call_id: object, name: str, given: Any) -> None:
        questions = blocks(dig(given, "questions"))
        if name == _DIALOG and questions:
            dialogs.ask(self.session, self._questions.setdefault(call_id, questions))
        elif name == _ASYNC_DIALOG and questions:
            self._async_calls.add(call_id)
            dialogs.ask(self.session, [{"question": q.get("title")} | q for q in questions])
        else:
            self.session.call(call_id, name, given)

    def _output(self, call_id: object, output: Any) -> None:
        if call_id in self._async_calls:  # it only says that the dialog was shown
            return
        questions = self._questions.pop(call_id, None)
        if questions and (answers := dig(output, "answers")):
            given = [(q["question"], dig(answers, q.get("id"), "answers")) for q in questions]
            dialogs.answer(self.session, [(question, text_of(a)) for question, a in given])
        elif isinstance(output, dict):
            inner = text_of(output.get("output") or output.get("content"))
            # Newer rollouts state the exit code in the output's own text.
            code = dig(output, "metadata", "exit_code")
            succeeded = None if code is None else code == 0
            self.session.result(call_id, inner or json.dumps(output, ensure_ascii=False), succeeded)
        else:
            self.session.result(call_id, text_of(output))

    def _prompt(self, stream: str, words: list[str]) -> None:
        parts = [part for block in words for part in prompt_parts(block) if part.role == "user"]
        typed = "".join(part.text for part in [p for p in parts if not p.label] or parts)
        letters = _letters(typed)
        if typed and self._is_twin(stream, letters):
            return
        if typed and not self._has_turn_ids:  # then the prompts so far name the turn
            self.turn = digest(self.turn, "".join(map(_turn_name, words)))
        if self._answer(typed):
            self._unpaired.append((stream, letters, None))
            return
        kept = [block for block in words if block == "[image]" or not _IMAGE.fullmatch(block)]
        if message := self.session.prompt(*kept):
            self._unpaired.append((stream, letters, message))
            for folder, name in _PASTED_FILE.findall("\n".join(words)):
                self.session.say("user", self._paste(folder, name), PASTED)
            if not self._signals and _AUTOMATION.match(typed):
                self._signals.add("schedule")
            if not self._reviewing and not typed.startswith("/review"):
                self._signals.add("prompt")

    def _answer(self, typed: str) -> bool:
        """Add the answers to an asynchronous dialog. Return whether the prompt held any."""
        if not (found := _ASYNC_ANSWERS.match(typed)):
            return False
        try:
            answers = blocks(json.loads(found[1], strict=False))
        except ValueError:
            return False
        pairs = [(text_of(each.get("question")), text_of(each.get("answer"))) for each in answers]
        dialogs.answer(self.session, pairs)
        self.session.say("user", found[2].strip())
        return True

    def _reply(self, stream: str, text: str) -> None:
        text = without_directives(text)
        for held, _, message in self._unpaired:
            # Where prompts are shown as events, one that was never shown is injected.
            if message and held == "item" and self._has_events:
                message.role = "system"
        self._unpaired = [entry for entry in self._unpaired[-_TWIN_DISTANCE:] if not entry[2]]
        letters = _letters(text)
        if not self._is_twin(stream, letters):
            self._unpaired.append((stream, letters, None))
            for number, piece in enumerate(_PLAN.split(text)):
                self.session.say("assistant", piece, dialogs.PLAN if number % 2 else None)

    def _is_twin(self, stream: str, letters: str) -> bool:
        for entry in self._unpaired:
            if entry[0] != stream and entry[1] == letters:
                self._unpaired.remove(entry)
                return True
        return False

    def entry_point(self) -> str | None:
        meta, source = self._meta, self._meta.get("source")
        started_by, originator = meta.get("thread_source"), meta.get("originator")
        if dig(source, "subagent") == "review":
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


def _turn_name(block: str) -> str:
    """Stored keys rest on this name, so it keeps the wrappers that version 0.2 left in a prompt."""
    typed = "".join(
        part.text for part in prompt_parts(block) if part.role == "user" and not part.label
    )
    is_ide_wrapper = "# Context from my IDE setup:" in block[:40] and "request for Codex:" in block
    return block if typed and block.lstrip().startswith("# ") and not is_ide_wrapper else typed


def _letters(text: str) -> str:
    return digest("".join(_IMAGE.sub("", text).split()))
