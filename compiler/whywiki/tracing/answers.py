"""Answering `why`: the episodes behind a target, and their decisions."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from whywiki.errors import WhywikiError
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.projects import names_of
from whywiki.tracing.checkout import TracedCheckout
from whywiki.tracing.evidence import Lead, strongest
from whywiki.tracing.messages import RecordedDeliveries
from whywiki.tracing.ownership import episodes_in
from whywiki.tracing.repository import GitCommit, Repository
from whywiki.tracing.targets import FileTarget, RequestAddress, place_of, request_address
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki

_SHALLOW = "This clone is shallow, so older changes cannot be traced. Run `git fetch --unshallow`."
_HASH = re.compile(r"[0-9a-f]{7,64}")


@dataclass
class WhyAnswer:
    leads: list[Lead]
    commits: list[GitCommit] = field(default_factory=list)  # those that the target stands for
    note: str | None = None


class Tracer:
    """Answers for any number of targets. Each checkout is read once."""

    def __init__(self, wiki: Wiki, folder: Path) -> None:
        """Paths are relative to `folder`, and commits and numbers are those of its checkout."""
        self._graph, self._folder = wiki.graph, folder
        self.mask = masker_of(wiki.project.settings)
        self._aliases = wiki.project.settings.recording.project_aliases
        self._by_folder: dict[Path, TracedCheckout] = {}
        self._by_top: dict[Path, TracedCheckout] = {}

    def answer(self, target: str) -> WhyAnswer:
        """Trace a target. A name that is both a file and a branch is the file."""
        if not target or "\0" in target:
            raise WhywikiError("Name a commit, a file, FILE:LINE or a pull request.")
        place = place_of(target, self._folder)
        if os.path.lexists(place.file) and not os.path.isdir(place.file):
            return self._file(place)
        if address := request_address(target):
            return self._pull_request(address)
        if "://" in target:
            raise WhywikiError("This address is not that of a pull request.")
        here = self._checkout_if_any()
        if here and (commit := here.repository.commit(target)):
            is_cut_off = commit.sha in here.repository.cut_off
            return WhyAnswer(here.commit(commit), [commit], _SHALLOW if is_cut_off else None)
        if _HASH.fullmatch(target.lower()):  # a rebase may have left it in no clone
            deliveries = RecordedDeliveries([], self._graph.episodes, self.mask)
            if makers := deliveries.with_hash(target.lower()):
                return WhyAnswer(strongest(Lead(episode, "hash") for episode in makers))
        return self._file(place)

    def decisions(self, lead: Lead) -> list[Decision]:
        """Return the decisions that were settled or repeated in a lead's episode."""
        return self._graph.decisions_during(lead.episode)

    def _file(self, place: FileTarget) -> WhyAnswer:
        checkout = self._checkout(place.file.parent)
        repository = checkout.repository
        if os.path.isdir(place.file) and not os.path.islink(place.file):
            raise WhywikiError("This is a folder. Name a file in it.")
        path = place.file.relative_to(repository.top).as_posix()
        history = repository.history_of(path)
        if not os.path.lexists(place.file) and (place.lines or not history):
            advice = f" {_SHALLOW}" if repository.cut_off else ""
            raise WhywikiError(f"There is no such commit or file in {repository.top}.{advice}")
        if place.lines:
            _check_line(place.file, place.lines[0])
            leads, commits = checkout.lines(path, history, *place.lines)
        else:
            leads, commits = checkout.file(path, history), []
        reached = commits if place.lines else history
        is_cut_off = any(commit.sha in repository.cut_off for commit in reached)
        commits = [commit for commit in commits if commit.sha not in repository.cut_off]
        return WhyAnswer(leads, commits, _SHALLOW if is_cut_off else None)

    def _pull_request(self, address: RequestAddress) -> WhyAnswer:
        """Trace a pull request. A URL needs no checkout, but its own shows what was merged."""
        here = self._checkout_if_any() if address.repository else self._checkout(self._folder)
        names = names_of(address.name, self._graph.former_projects)
        leads = []
        for episode in here.episodes if here and not address.repository else self._graph.episodes:
            for opened in episode.pull_requests:
                own = request_address(opened.pull_request.url or "")
                if own and own.number == address.number:
                    is_same = own.owner == address.owner and own.name in names
                    if is_same or not address.repository:
                        leads.append(Lead(episode, "pull request"))
        if not here or (address.repository and not _is_at(here.repository, address, names)):
            return WhyAnswer(strongest(leads))
        merges = here.merges_of(address.number)
        leads += [lead for merge in merges for lead in here.commit(merge)]
        return WhyAnswer(strongest(leads), merges)

    def _checkout(self, folder: Path) -> TracedCheckout:
        if folder not in self._by_folder:
            repository = Repository.around(folder)
            if repository.top not in self._by_top:
                episodes = episodes_in(repository, self._graph, self._aliases)
                self._by_top[repository.top] = TracedCheckout(
                    repository, episodes, self._graph.episodes, self.mask
                )
            self._by_folder[folder] = self._by_top[repository.top]
        return self._by_folder[folder]

    def _checkout_if_any(self) -> TracedCheckout | None:
        try:
            return self._checkout(self._folder)
        except WhywikiError:
            return None


def _is_at(repository: Repository, address: RequestAddress, names: set[str]) -> bool:
    """Tell whether a pull request is this checkout's. A fork has its own, so owners must agree."""
    owner = address.owner.rpartition("/")[2]
    return repository.name in names and repository.remote[-2:-1] == [owner]


def _check_line(file: Path, line: int) -> None:
    count = len(file.read_bytes().splitlines())
    if not 1 <= line <= count:
        raise WhywikiError(f"There is no line {line}. The file has {count}.")
