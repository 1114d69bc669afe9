"""What Codex keeps beside a rollout: its thread's name, long pastes, and earlier rollouts."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

from whywiki.sources.log import Log, json_lines
from whywiki.sources.values import dig, seconds, text_of, tidy
from whywiki.vault.speech.injected import prompt_parts

INDEX_NAME = "session_index.jsonl"
ROLLOUT_FOLDERS = ("sessions", "archived_sessions")
# A revert starts a new file, whose name has an id of its own after the thread's.
_ROLLOUT_NAME = re.compile(r"rollout-[\dT-]{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl")


def is_revert(log: Log) -> bool:
    """Tell whether a rollout's name says that a revert started it."""
    return bool((named := _ROLLOUT_NAME.match(log.path.name)) and named[2])


def thread_name(file: Path, thread: str | None = None) -> str | None:
    """Find the latest name of a thread, by default of the one that the file is named for."""
    if not thread and (named := _ROLLOUT_NAME.match(file.name)):
        thread = named[1]
    if not thread or not (index := _home_of(file) / INDEX_NAME).is_file():
        return None
    status = index.stat()
    return _names(index, (status.st_size, status.st_mtime_ns)).get(thread)


def pasted_text(file: Path, folder: str, name: str) -> str | None:
    """Read a long paste, which Codex's app saves in a folder of its own under `attachments/`."""
    paste = _home_of(file) / "attachments" / folder / name
    if not paste.is_file() or paste.is_symlink():
        return None
    return paste.read_text(encoding="utf-8-sig", errors="replace")


def revert_start(log: Log, thread: str, base: str, ordinal: int) -> float | None:
    """Find when the first entry that a revert took back was written.

    The revert kept the entries of rollout `base` below `ordinal`. Return 0 if that rollout is
    another thread's, since then nothing of this one is left, and None if it is not to be found.
    """
    for earlier in _rollouts_near(log, base):
        if thread not in earlier.path.name:
            return 0
        last = 0.0
        with earlier.stream() as stream:
            for line, entry in enumerate(json_lines(stream, Counter())):
                time = seconds((entry or {}).get("timestamp"))
                if entry and time and entry.get("ordinal", line) >= ordinal:
                    return time
                last = time or last
        return last + 1  # it kept the whole of that file, and took back only later ones
    return None


def first_prompt(log: Log, base: str) -> str | None:
    """Find what was typed first in the history that ends in rollout `base`."""
    passed = set()
    while base not in passed and (earlier := next(_rollouts_near(log, base), None)):
        passed.add(base)
        with earlier.stream() as stream:
            for entry in json_lines(stream, Counter()):
                if older := dig(entry, "payload", "history_base", "thread_id"):
                    base = str(older)
                    break
                if typed := _typed_in(dig(entry, "payload", "item") or dig(entry, "payload")):
                    return typed
    return None


def _typed_in(event: Any) -> str | None:
    if dig(event, "type") not in ("user_message", "UserMessage"):
        return None
    parts = prompt_parts(text_of(event.get("message") or event.get("content")))
    return next((part.text for part in parts if part.role == "user" and not part.label), None)


def _home_of(file: Path) -> Path:
    folders = file.absolute().parents
    return next((each.parent for each in folders if each.name in ROLLOUT_FOLDERS), folders[0])


@lru_cache(2)
def _names(index: Path, stamp: object) -> dict[object, str]:
    with index.open("rb") as stream:
        entries = filter(None, json_lines(stream, Counter()))
        return {
            str(entry.get("id")): tidy(str(entry.get("thread_name") or "")) for entry in entries
        }


def _rollouts_near(log: Log, rollout: str) -> Iterator[Log]:
    from whywiki.sources.find import find_logs  # it imports every reader

    def is_other(name: str) -> bool:
        named = _ROLLOUT_NAME.match(name.rpartition("/")[2])
        return not named or (named[2] or named[1]) != rollout

    if log.member:
        members = (each for each in find_logs(log.file) if isinstance(each, Log))
        yield from (member for member in members if not is_other(member.member))
        return
    home = _home_of(log.file)
    patterns = [f"{folder}/**/rollout-*" for folder in ROLLOUT_FOLDERS]
    # Kept logs stand in folders next to each other.
    for pattern in ("rollout-*", *patterns, "../*/rollout-*"):
        for file in home.glob(pattern):
            if not is_other(file.name):
                yield from (each for each in find_logs(file) if isinstance(each, Log))
