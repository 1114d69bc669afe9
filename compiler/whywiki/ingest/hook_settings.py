"""Adding our hook to the agents' settings, and taking it out, leaving all else in them."""

import json
import os
import re
import shlex
import stat
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.ingest.data_folder import make_private
from whywiki.ingest.hook import PYTHON
from whywiki.sources import claude_code, codex

_OURS = r"""(?:.*[/\\ '"])?whywiki(?:\.exe)?['"]? {}(?: --budget \d+)?(?: -f .*)?"""
_TIMEOUT_SECONDS = 10
IS_WINDOWS = os.name == "nt"
_PLAIN_WORD = re.compile(r"[\w/:.-]+")
_SPECIAL_IN_QUOTES = re.compile(r'[$`"“”„]')  # PowerShell also ends a string at a curly quote


def _for_powershell(words: list[str]) -> str:
    """PowerShell takes a quoted program for a string, unless `&` stands before it."""
    quoted = []
    for word in words:
        escaped = _SPECIAL_IN_QUOTES.sub(r"`\g<0>", word)
        quoted.append(word if _PLAIN_WORD.fullmatch(word) else f'"{escaped}"')
    return " ".join(quoted if quoted[0] == words[0] else ["&", *quoted])


class Agent(NamedTuple):
    home: Callable[[], Path]
    file_name: str
    events: tuple[str, ...]
    join_on_windows: Callable[[list[str]], str] = subprocess.list2cmdline  # cmd.exe's quoting
    command: str = "hook"  # each of ours is installed and removed by itself

    @property
    def file(self) -> Path:
        return self.home() / self.file_name


AGENTS = {
    "claude": Agent(claude_code.home, "settings.json", ("SessionStart", "SessionEnd")),
    # Every Codex with hooks has Stop, which follows each reply. Only recent ones have SessionEnd.
    "codex": Agent(
        codex.home, "hooks.json", ("SessionStart", "Stop", "SubagentStop"), _for_powershell
    ),
}


def hook_command(agent: Agent, config_file: Path, *command: str) -> str:
    """Full paths, since the agent's PATH and folder are not ours. Any shell takes `/`."""
    python, *options = PYTHON
    words = [Path(python).as_posix(), *options, "-m", "whywiki", *(command or ["hook"])]
    join = agent.join_on_windows if IS_WINDOWS else shlex.join
    return join([*words, "-f", config_file.as_posix()])


def set_hook(agent: Agent, command: str | None) -> bool:
    """Make `command` our only hook, or remove ours if it is None. Return whether that changed."""
    file = agent.file.resolve()  # dotfile managers link it
    old = file.read_bytes() if file.exists() else b""
    try:
        settings = json.loads(old.strip() or "{}")
        changed = _with_hook(settings, agent, command)
    except (ValueError, TypeError, AttributeError) as error:
        raise WhywikiError(f"{file} is left alone, as it is not valid settings: {error}") from None
    if changed == settings:
        return False
    indent = found[1].decode() if (found := re.search(rb'\n([ \t]+)"', old)) else "  "
    text = json.dumps(changed, indent=indent, ensure_ascii=False) + "\n"
    make_private(file.parent)
    mode = stat.S_IMODE(file.stat().st_mode) if old else 0o600
    if not write_atomically(
        file,
        text.encode(errors="backslashreplace"),
        mode=mode,
        only_if=lambda: not old or file.read_bytes() == old,
    ):
        raise WhywikiError(f"Another program changed {file} meanwhile. Run again.")
    return True


def _with_hook(settings: dict[str, Any], agent: Agent, command: str | None) -> Any:
    hooks, events = {}, agent.events
    for event, groups in settings.get("hooks", {}).items():
        others = [left for group in groups if (left := _without_ours(group, agent)) is not None]
        if others or not groups or (command and event in events):
            hooks[event] = others
    ours = {"hooks": [{"type": "command", "command": command, "timeout": _TIMEOUT_SECONDS}]}
    for event in events if command else ():
        hooks[event] = [*hooks.get(event, ()), ours]
    if hooks or settings.get("hooks") == {}:
        return settings | {"hooks": hooks}
    return {key: value for key, value in settings.items() if key != "hooks"}


def _without_ours(group: dict[str, Any], agent: Agent) -> dict[str, Any] | None:
    handlers = group.get("hooks", [])
    ours = re.compile(_OURS.format(agent.command))
    others = [handler for handler in handlers if not ours.fullmatch(handler.get("command", ""))]
    if others == handlers:
        return group
    return group | {"hooks": others} if others else None
