"""The parts of an episode: its request and discussion, the work, and the result."""

from typing import Literal

from whywiki.knowledge.episodes.cutting import reports_work
from whywiki.model import SPOKEN, Turn

Part = Literal["discussion", "work", "result"]


def parts_of(turns: list[Turn]) -> list[Part]:
    """Say for each turn of one episode which part it belongs to."""
    parts: list[Part] = []
    has_worked = False  # since the person last spoke
    for turn, following in zip(turns, _following_roles(turns), strict=True):
        if turn.role in ("user", "note"):
            has_worked = False
            parts.append("discussion")
        elif turn.facts and (turn.facts.commits or turn.facts.pull_requests or turn.facts.checks):
            has_worked = True
            parts.append("result")
        elif turn.role not in SPOKEN:
            has_worked = has_worked or bool(turn.facts and turn.facts.files)
            parts.append("work")
        elif turn.label in ("Plan", "Question"):
            parts.append("discussion")
        elif following == "tool":
            parts.append("work")
        else:
            parts.append("result" if has_worked or reports_work(turn) else "discussion")
    return parts


def _following_roles(turns: list[Turn]) -> list[str | None]:
    """For each turn, whether a tool call or the person comes next."""
    roles: list[str | None] = []
    upcoming = None
    for turn in reversed(turns):
        roles.append(upcoming)
        if turn.role in ("tool", "user"):
            upcoming = turn.role
    return roles[::-1]
