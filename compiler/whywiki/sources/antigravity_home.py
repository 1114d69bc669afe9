"""What Antigravity keeps outside a transcript: its id, its working folder and its parent."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from whywiki.sources.database import json_object
from whywiki.sources.log import Entry
from whywiki.sources.values import text_of

LOGS = ".system_generated/logs"
_CREATED = "Created the following subagents:"
_CREATES = re.compile(rf"(?:\w+ At: .*\n)*{_CREATED}")
_CHILD = re.compile(r'"conversationId":\s*"([\w-]+)"')


def conversation_folder(transcript: Path) -> Path | None:
    """Return `brain/<id>`, unless the transcript was moved out of it."""
    return transcript.absolute().parents[2] if transcript.absolute().match(f"*/{LOGS}/*") else None


def has_fuller_copy(file: Path) -> bool:
    """Tell whether this is the short form of a transcript that stands beside it."""
    return file.name == "transcript.jsonl" and file.with_name("transcript_full.jsonl").exists()


def workspace_of(conversation: Path) -> str | None:
    """Return the working folder that the history of typed prompts gives."""
    history = conversation.parent.parent / "history.jsonl"
    if not history.exists():
        return None
    return _workspaces(history, history.stat().st_mtime_ns).get(conversation.name)


def parent_of(conversation: Path) -> str | None:
    """Return the conversation that started this one. Only that one's transcript says so."""
    brain = conversation.parent
    return _parents(brain, brain.stat().st_mtime_ns).get(conversation.name)


@lru_cache(2)
def _workspaces(history: Path, stamp: int) -> dict[str, str]:
    prompts = _entries_with("conversationId", history)
    return {str(each.get("conversationId")): text_of(each.get("workspace")) for each in prompts}


@lru_cache(2)
def _parents(brain: Path, stamp: int) -> dict[str, str]:
    parents: dict[str, str] = {}
    for file in brain.glob(f"*/{LOGS}/transcript*.jsonl"):
        for step in () if has_fuller_copy(file) else _entries_with(_CREATED, file):
            content = text_of(step.get("content"))
            if _CREATES.match(content):
                parents |= dict.fromkeys(_CHILD.findall(content), file.parents[2].name)
    return parents


def _entries_with(words: str, file: Path) -> Iterator[Entry]:
    wanted = words.encode()
    with suppress(OSError), file.open("rb") as lines:
        yield from (json_object(line) for line in lines if wanted in line)
