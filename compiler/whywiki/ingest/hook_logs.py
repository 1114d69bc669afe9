"""The logs of a session's sub-agents, which the hook records with the session's own."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_ROLLOUT_NAME = re.compile(r"rollout-([\dT-]{19})-([0-9a-f-]{36})")
_PARENT_THREAD = re.compile(rb'"parent_thread_id": ?"([0-9a-f-]{36})"')
_HEADER_BYTES = 1 << 20  # the first line also holds the agent's instructions


def subagent_logs(log: Path) -> list[Path]:
    """Return the logs of the sub-agents that a session of Claude Code or Codex started."""
    beside = sorted((log.with_suffix("") / "subagents").glob("**/agent-*.jsonl"))
    return beside + list(_spawned_rollouts(log))


def _spawned_rollouts(log: Path) -> Iterator[Path]:
    """Codex files a sub-agent's rollout under its own day, and names the parent in its header."""
    named = _ROLLOUT_NAME.match(log.name)
    sessions = next((folder for folder in log.parents if folder.name == "sessions"), None)
    if not named or not sessions:
        return
    threads = {named[2]}
    # By name they are in time order, so a sub-agent comes after the one that started it.
    for file in sorted(sessions.glob("**/rollout-*.jsonl"), key=lambda file: file.name):
        other = _ROLLOUT_NAME.match(file.name)
        if other and other[1] >= named[1] and _parent_of(file) in threads:
            threads.add(other[2])
            yield file


def _parent_of(rollout: Path) -> str | None:
    with suppress(OSError), rollout.open("rb") as file:
        if found := _PARENT_THREAD.search(file.readline(_HEADER_BYTES)):
            return found[1].decode()
    return None
