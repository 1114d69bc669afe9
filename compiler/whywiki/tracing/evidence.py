"""What ties an episode to a target."""

from collections.abc import Iterable
from datetime import datetime
from typing import Literal, NamedTuple

from whywiki.knowledge.episodes.model import Episode
from whywiki.tracing.repository import GitCommit

MINUTE, DAY = 60, 86_400
SLACK = 2 * MINUTE  # a log stamps a call a little before or after git does

Kind = Literal["hash", "message", "pull request", "squashed", "edit", "files and time", "nearby"]


class Lead(NamedTuple):
    """An episode, and the evidence that it is behind a target."""

    episode: Episode
    kind: Kind
    commit: GitCommit | None = None
    files: tuple[str, ...] = ()


def strongest(leads: Iterable[Lead]) -> list[Lead]:
    """Keep the first lead to each episode."""
    first: dict[str, Lead] = {}
    for lead in leads:
        first.setdefault(lead.episode.id, lead)
    return list(first.values())


def seconds(time: str | None) -> float | None:
    """Return a turn's time as git counts it, if the turn has one."""
    try:
        return datetime.fromisoformat(time or "").timestamp()
    except (ValueError, OverflowError, OSError):
        return None
