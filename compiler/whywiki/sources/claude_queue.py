"""Prompts typed while Claude Code was working. Some releases log them only in its queue."""

from whywiki.sources.log import Entry
from whywiki.sources.values import text_of

# A command waits for the end of the turn, and the last two are a background task's notices.
_NO_PROMPT = ("/", "!", '{"task_id"', "<task-notification>")


class Queue:
    def __init__(self) -> None:
        self._waiting: list[Entry] = []
        self._handed_over: list[Entry] = []

    def feed(self, entry: Entry) -> None:
        """Follow one `queue-operation` line."""
        operation, text = entry.get("operation"), _text(entry)
        if operation == "enqueue" and text and not text.startswith(_NO_PROMPT):
            self._waiting.append(entry)
        elif operation == "remove":  # taken into the running turn
            taken = [queued for queued in self._waiting if text in ("", _text(queued))]
            self._waiting = [queued for queued in self._waiting if text not in ("", _text(queued))]
            self._handed_over += taken
        elif operation == "popAll":  # pulled back into the editor, and not sent
            self._waiting.clear()

    def forget(self, logged: str) -> None:
        """Drop the prompts that a line of the conversation holds."""
        lines = f"\n{logged.strip()}\n"
        for prompts in (self._waiting, self._handed_over):
            prompts[:] = [queued for queued in prompts if f"\n{_text(queued)}\n" not in lines]

    def take_unlogged(self) -> list[Entry]:
        """Return, once, the prompts that the assistant was given and that no other line holds."""
        taken, self._handed_over = self._handed_over, []
        return taken


def _text(entry: Entry) -> str:
    return text_of(entry.get("content")).strip()
