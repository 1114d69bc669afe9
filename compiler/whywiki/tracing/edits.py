"""Matching commits and files to the edits that episodes made."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from math import inf

from whywiki.knowledge.episodes.model import Episode
from whywiki.tracing.evidence import DAY, Lead, seconds
from whywiki.tracing.repository import GitCommit

LONGEST_WAIT = 7 * DAY  # from an edit to the commit that a person makes of it
_CLOCK_STEP = 1  # git counts whole seconds
# The share of a commit's files that edits must explain: of the last day, or else of any age.
_SHARE_OF_RECENT, _SHARE_OF_ANY = 0.25, 0.5


class Edits:
    """When each of one project's episodes edited each file."""

    def __init__(self, episodes: Iterable[Episode]) -> None:
        self._editors: defaultdict[str, list[Episode]] = defaultdict(list)
        for episode in episodes:
            for path in episode.files:
                self._editors[path].append(episode)

    def between(self, path: str, start: float, end: float) -> list[tuple[float, Episode]]:
        """Return the episodes that edited a file in a span of time, each with its last edit."""
        found = []
        for episode in self._editors.get(path, ()):
            # An edit with no time counts only where there is no start to be after.
            times = [seconds(time) or 0 for time in episode.edit_times.get(path, [""])]
            if within := [t for t in times if start + _CLOCK_STEP <= t < end + _CLOCK_STEP]:
                found.append((max(within), episode))
        return sorted(found, key=lambda pair: pair[0], reverse=True)

    def leads_to(self, commit: GitCommit, earlier: Sequence[GitCommit]) -> list[Lead]:
        """Return the episodes whose edits no earlier commit took, if they explain this one."""
        last_committed: defaultdict[str, float] = defaultdict(lambda: -inf)
        for other in earlier:
            for path in other.files if other.authored <= commit.authored else ():
                last_committed[path] = max(last_committed[path], other.authored)
        taken: dict[str, tuple[Episode, dict[str, float]]] = {}
        for path in commit.files:
            start = max(last_committed[path], commit.authored - LONGEST_WAIT)
            for time, episode in self.between(path, start, commit.authored):
                taken.setdefault(episode.id, (episode, {}))[1][path] = time
        if not _explain(list(taken.values()), commit):
            return []
        ranked = sorted(taken.values(), key=lambda one: _weight(one[1], commit), reverse=True)
        return [Lead(episode, "files and time", commit, tuple(times)) for episode, times in ranked]

    def nearby(self, commit: GitCommit) -> list[Lead]:
        """Return the last episode to edit a commit's files on the day before it, as a weak guess.

        A log may end before its session does, and it does not tell which files a command changed.
        """
        start = commit.authored - DAY
        edits = [
            edit for path in commit.files for edit in self.between(path, start, commit.authored)
        ]
        if not edits:
            return []
        _, episode = max(edits, key=lambda edit: edit[0])
        shared = tuple(path for path in commit.files if path in episode.files)
        return [Lead(episode, "nearby", commit, shared)]


def _explain(taken: list[tuple[Episode, dict[str, float]]], commit: GitCommit) -> bool:
    """Tell whether the edits explain enough of a commit.

    One shared file among many is chance, unless it is most of what the episode did.
    """
    edited: set[str] = set()
    recent: set[str] = set()
    for episode, times in taken:
        fresh = {path for path, time in times.items() if commit.authored - time <= DAY}
        if len(fresh) > len(episode.files) / 2:
            return True
        edited.update(times)
        recent |= fresh
    size = len(commit.files) or 1
    return len(recent) / size >= _SHARE_OF_RECENT or len(edited) / size >= _SHARE_OF_ANY


def _weight(times: dict[str, float], commit: GitCommit) -> float:
    """Add up an episode's edits. Each file counts 1 at once, and half after a day."""
    return sum(DAY / (DAY + commit.authored - time) for time in times.values())
