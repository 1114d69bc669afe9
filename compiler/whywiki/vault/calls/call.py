"""A tool turn, read back as a call: what it was given, what it printed and whether it succeeded."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from whywiki.model import Turn
from whywiki.vault.calls.layout import ARROW, STATUS_OF_ARROW

# How each agent reports a command's exit code in the output itself.
_OPENING_EXIT_CODE = re.compile(
    r"(?:(?:Error: )?Exit code:?|(?:[A-Z][\w ]+: .*\n){0,3}Process exited with code) (-?\d+)"
)
_CLOSING_EXIT_CODE = re.compile(
    r"\n(?:Exit Code:|\(?Command exited with code) (-?\d+)\)?(?:\n[A-Z][\w ]+: .*){0,4}\Z"
)
_STILL_RUNNING = re.compile(
    r"\A(?:[A-Z][\w ]+: .*\n){0,3}Process running with session ID (\d+)"
    r"|\ACommand (?:still running|running in background|was manually backgrounded)"
)
_REFUSED = ("<tool_use_error>", "The user doesn't want to", "Rejected.", "apply_patch verification")
_POLLED_PROCESS = re.compile(r"^session_id: (\d+)$", re.M)
_HEREDOC_MARK = re.compile(r"<<-? *\\?['\"]?(\w+)")


@dataclass
class Call:
    turn: Turn
    tool: str
    input: str
    output: str
    succeeded: bool | None


def calls_in(turns: Iterable[Turn]) -> list[Call]:
    """Read the tool turns. A command that ended during a later call gets that call's result."""
    calls = []
    running: dict[str, Call] = {}
    for turn in turns:
        if turn.role != "tool":
            continue
        call = _read(turn)
        calls.append(call)
        polled = _POLLED_PROCESS.search(call.input) if call.tool == "write_stdin" else None
        if polled and polled[1] in running:
            started = running[polled[1]]
            started.output += f"\n{call.output}"
            if call.succeeded is not None:
                started.succeeded = call.succeeded
                del running[polled[1]]
        elif (process := _STILL_RUNNING.match(call.output)) and process[1]:
            running[process[1]] = call
    return calls


def _read(turn: Turn) -> Call:
    tool, text = turn.label or "", turn.text
    arrow = _arrow(text)
    if not arrow:
        return Call(turn, tool, text, "", None)
    output = text[arrow.end() :]
    return Call(turn, tool, text[: arrow.start()], output, _status(arrow[1], output))


def _arrow(text: str) -> re.Match[str] | None:
    """Find where the output starts. A message in the input may hold a bare arrow of its own."""
    arrows = []
    for arrow in ARROW.finditer(text):
        if STATUS_OF_ARROW[arrow[1]] is not None:
            return arrow
        arrows.append(arrow)
    if len(arrows) < 2:
        return next(iter(arrows), None)
    heredoc = _HEREDOC_MARK.search(text, 0, arrows[0].start())
    end = text.find(f"\n{heredoc[1]}\n", heredoc.end()) if heredoc else 0
    return next((arrow for arrow in arrows if arrow.start() > end), arrows[0])


def _status(arrow: str, output: str) -> bool | None:
    stated = STATUS_OF_ARROW[arrow]
    if stated is False or output.startswith(_REFUSED):
        return False
    if _STILL_RUNNING.match(output):
        return None
    if code := _OPENING_EXIT_CODE.match(output) or _CLOSING_EXIT_CODE.search(output):
        return code[1] == "0"
    return stated
