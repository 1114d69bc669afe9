"""The sources, and reading a log with the one that recognises its content."""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import IO

from whywiki.errors import SkipFile
from whywiki.sources.antigravity import Antigravity
from whywiki.sources.chatgpt import ChatGpt
from whywiki.sources.claude_ai import ClaudeAi
from whywiki.sources.claude_code import ClaudeCode
from whywiki.sources.codex import Codex
from whywiki.sources.copilot_chat import CopilotChat
from whywiki.sources.copilot_cli import CopilotCli
from whywiki.sources.cowork import Cowork
from whywiki.sources.cursor import Cursor
from whywiki.sources.cursor_transcript import CursorTranscript
from whywiki.sources.gemini import Gemini
from whywiki.sources.log import ARRAY_OPENING, Entry, Log, json_lines, json_values
from whywiki.sources.openclaw import OpenClaw
from whywiki.sources.opencode import OpenCode
from whywiki.sources.pi import Pi
from whywiki.sources.reader import Reader
from whywiki.sources.recall import Recall
from whywiki.sources.session import Session
from whywiki.sources.spool import Spool
from whywiki.sources.values import dig

# Of two that share a format, the one that must claim a log comes first.
READERS: tuple[type[Reader], ...] = (
    Cowork,
    ClaudeCode,
    Codex,
    Gemini,
    Antigravity,
    CopilotCli,
    CopilotChat,
    Cursor,
    CursorTranscript,
    OpenCode,
    Pi,
    OpenClaw,
    ChatGpt,
    ClaudeAi,
    Recall,
)

_HEAD_CHARS = 4096
_ENTRIES_TO_RECOGNISE = 2_000
_Splitter = Callable[[IO[bytes], Counter[str]], Iterator[Entry | None]]


def read_log(log: Log, spool: Spool, faults: Counter[str]) -> Iterator[tuple[str, Session]]:
    """Yield each session with its reader's name. `faults` counts what had to be passed over."""
    if not (found := _recognise(log)):
        return
    reader, split = found[0](log, spool, faults), found[1]

    def finished() -> Iterator[tuple[str, Session]]:
        while reader.sessions:
            session = reader.sessions.pop(0)
            session.tells_what_stands &= not reader.has_lost_entries
            yield from ((reader.name, part) for part in session.parts())

    with log.stream() as stream:
        for entry in filter(None, split(stream, faults)):
            reader.attempt(reader.feed, entry)
            if reader.one_session_per_entry:
                yield from finished()
    reader.finish()
    yield from finished()


def _recognise(log: Log) -> tuple[type[Reader], _Splitter] | None:
    """Return None for a log that holds nothing yet."""
    head = log.opening(_HEAD_CHARS)
    if "".join(head.split()) in ("", "[]"):
        return None
    splitters: list[_Splitter] = [] if ARRAY_OPENING.match(head) else [json_lines]
    if head.lstrip().startswith(("{", "[")):
        splitters.append(json_values)
    for split in splitters:
        with log.stream() as stream:
            for entry in filter(None, islice(split(stream, Counter()), _ENTRIES_TO_RECOGNISE)):
                if _is_lookalike(entry):
                    raise SkipFile("not a log or an export in a known format: another tool's log")
                for reader in READERS:
                    if reader.recognises(entry) and reader.claims(log, entry):
                        return reader, split
    raise SkipFile("not a log or an export in a known format, or not valid JSON in UTF-8")


def _is_lookalike(entry: Entry) -> bool:
    """Qwen Code's lines resemble Claude Code's, and those of Factory's Droid resemble pi's."""
    is_qwens = "sessionId" in entry and (dig(entry, "message", "parts") or "systemPayload" in entry)
    return bool(is_qwens) or (entry.get("type") == "session_start" and "id" in entry)
