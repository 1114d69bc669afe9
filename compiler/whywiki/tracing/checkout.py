"""Tracing the commits, files and lines of one checkout."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from whywiki.errors import WhywikiError
from whywiki.knowledge.episodes.model import Episode
from whywiki.tracing.edits import Edits
from whywiki.tracing.evidence import Lead, strongest
from whywiki.tracing.messages import LONGEST_REVIEW, RecordedDeliveries, request_number
from whywiki.tracing.repository import GitCommit, Repository
from whywiki.vault.privacy.masking import Masker


class TracedCheckout:
    """A repository's history beside the episodes that worked on it. Leads come best first."""

    def __init__(
        self, repository: Repository, episodes: list[Episode], everyone: list[Episode], mask: Masker
    ) -> None:
        self.repository, self.episodes = repository, episodes
        self.deliveries, self._edits = RecordedDeliveries(episodes, everyone, mask), Edits(episodes)

    def commit(self, commit: GitCommit) -> list[Lead]:
        """Return the episodes that made a commit, and then those whose edits it took."""
        earlier = self.repository.before(commit, commit.authored - LONGEST_REVIEW)
        if len(commit.parents) > 1:
            return strongest(self._merge(commit, earlier))
        leads = list(self.deliveries.leads_to(commit, earlier))
        if commit.sha not in self.repository.cut_off:
            leads += self._edits.leads_to(commit, earlier)
            leads = leads or self._edits.nearby(commit)
        return strongest(leads)

    def _merge(self, merge: GitCommit, earlier: list[GitCommit]) -> Iterator[Lead]:
        yield from self.deliveries.leads_to(merge, earlier)
        merged = self.repository.merged_by(merge)
        places = {commit.sha: place for place, commit in enumerate(earlier)}
        for commit in merged:
            before = earlier[places.get(commit.sha, len(earlier)) + 1 :]
            leads = list(self.deliveries.leads_to(commit, before))
            yield from leads or self._edits.leads_to(commit, before)

    def merges_of(self, number: int) -> list[GitCommit]:
        """Return the commits that say they merged a pull request."""
        named = self.repository.mentioning(number)
        return [commit for commit in named if request_number(commit) == number]

    def file(self, path: str, history: list[GitCommit]) -> list[Lead]:
        """Return the episodes that changed a file under any of its names, the latest first."""
        dated: list[tuple[float, Lead]] = []
        for name, start, end in _names_over_time(path, history):
            for time, episode in self._edits.between(name, start, end):
                dated.append((time, Lead(episode, "edit", None, (name,))))
        editors = {lead.episode.id for _, lead in dated}
        for place, commit in enumerate(history):
            if commit.sha in self.repository.cut_off:
                continue
            leads = list(self.deliveries.leads_to(commit, history[place + 1 :]))
            # A command may have changed the file, and then only its commit tells.
            if editors.isdisjoint(lead.episode.id for lead in leads):
                dated += [(commit.authored, lead) for lead in leads[:1]]
        dated.sort(key=lambda pair: pair[0], reverse=True)
        return strongest(lead for _, lead in dated)

    def lines(
        self, path: str, history: list[GitCommit], first: int, last: int
    ) -> tuple[list[Lead], list[GitCommit]]:
        """Return the episodes behind some lines, and the commits that last changed them."""
        # Git cannot blame a file that it has never committed.
        hashes = self.repository.blame(path, first, last) if history else ["0"]
        if hashes is None:
            raise WhywikiError(f"git cannot blame line {first} of {path}.")
        found = (self.repository.commit(sha) for sha in hashes if sha.strip("0"))
        commits = sorted(filter(None, found), key=lambda commit: commit.authored, reverse=True)
        leads = []
        if len(commits) < len(hashes):
            edits = self._edits.between(path, history[0].authored if history else -inf, inf)
            leads += [Lead(episode, "edit", None, (path,)) for _, episode in edits]
        names = {path, *(name for commit in history for name in commit.files)}
        for commit in commits:
            if commit.sha not in self.repository.cut_off:
                leads += _about(names, self.commit(commit), commit)
        return strongest(leads), commits


def _about(names: set[str], leads: list[Lead], commit: GitCommit) -> list[Lead]:
    """Of a commit's episodes, put first those that edited the file. Drop guesses at other files."""
    leads = [lead for lead in leads if lead.kind != "nearby"]  # too weak to explain one line
    if names.isdisjoint(commit.files):  # the lines were moved here from another file
        return leads
    kept = [lead for lead in leads if not lead.files or not names.isdisjoint(lead.files)]
    return sorted(kept, key=lambda lead: names.isdisjoint(lead.episode.files))


def _names_over_time(path: str, history: list[GitCommit]) -> Iterator[tuple[str, float, float]]:
    """Yield each name of a file, and when it had it. Another may have it at other times."""
    name, end = path, inf
    for newer, commit in pairwise(history):
        if commit.files and name not in commit.files and newer.files:
            yield name, commit.authored, end
            name, end = commit.files[0], newer.authored
    yield name, -inf, end
