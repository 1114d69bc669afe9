"""What an agent's hook does. The agent waits for it, so the recording runs in another process."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from whywiki.errors import WhywikiError
from whywiki.ingest.failures import log_failure
from whywiki.ingest.kinds import environment_kind, save_kind, saved_kind

# -P keeps the agent's working folder, and any module in it, off the import path.
PYTHON = (sys.executable, "-P")
_RECORDING_EVENTS = ("SessionEnd", "Stop", "SubagentStop", "PreCompact")
_SETTLE_SECONDS, _SETTLE_TRIES = 0.3, 10
_NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def handle(config_file: str | None) -> None:
    """Act on the payload on stdin. Nothing is printed or raised: that would reach the agent."""
    with _failures_logged():
        payload = _payload()
        event, session_id = payload["hook_event_name"], str(payload.get("session_id") or "")
        kind = environment_kind()
        if kind and session_id and (event == "SessionStart" or not saved_kind(session_id)):
            save_kind(session_id, kind)
        if event in _RECORDING_EVENTS and (logs := _named_logs(payload)):
            subprocess.Popen(
                [*PYTHON, "-m", __name__, config_file or ".", *logs],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
                creationflags=_NO_WINDOW,
            )


def _named_logs(payload: dict[str, Any]) -> list[str]:
    """Codex gives no path for a session that it does not store."""
    paths = (payload["transcript_path"], payload.get("agent_transcript_path"))
    return list(filter(None, paths))


def record(config_file: Path, log: Path, *named_subagents: Path) -> None:
    """Import a session's log, and those of its sub-agents."""
    from whywiki.config import load_project
    from whywiki.ingest.hook_logs import subagent_logs
    from whywiki.ingest.importing import import_logs
    from whywiki.sources.claude_code import home
    from whywiki.sources.find import find_logs

    project = load_project(config_file)
    for file in (log, *named_subagents):
        _wait_until_written(file)
    if not log.exists() and log.is_relative_to(home() / "projects"):
        return  # Claude Code writes no log for a session that ends before its first prompt
    files = dict.fromkeys([log, *named_subagents, *subagent_logs(log)])
    report = import_logs(project, (one for file in files for one in find_logs(file)))
    for skip in report.skips:
        log_failure(f"{skip.path}: {skip.reason}")
    for message in report.gap_messages():
        log_failure(message)


def _payload() -> dict[str, Any]:
    with suppress(ValueError):
        payload = json.loads(sys.stdin.read().lstrip("\ufeff"))
        if isinstance(payload, dict) and "hook_event_name" in payload:
            return payload
    raise WhywikiError("its input was not a JSON object with hook_event_name")


def _wait_until_written(log: Path) -> None:
    """The log can lag behind the hook."""
    last = None
    for _ in range(_SETTLE_TRIES):
        size = log.stat().st_size if log.exists() else -1
        if size == last:
            return
        last = size
        time.sleep(_SETTLE_SECONDS)


@contextmanager
def _failures_logged() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_explained = isinstance(error, WhywikiError | OSError)
        with suppress(OSError):
            log_failure(str(error) if is_explained else f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    with _failures_logged():
        record(Path(sys.argv[1]), *(Path(name).expanduser() for name in sys.argv[2:]))
