"""Which of a wiki's episodes worked on a checkout's repository."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from whywiki.knowledge.episodes.model import Episode
from whywiki.knowledge.graph import Graph
from whywiki.knowledge.projects import names_of, project_key
from whywiki.tracing.evidence import DAY, SLACK, seconds
from whywiki.tracing.messages import subject_key
from whywiki.tracing.repository import GitCommit, Repository
from whywiki.vault.classify import is_under

# Two projects may get one or two like commits at once, as when a person updates them all.
_PROVING_SUBJECTS = 3


def episodes_in(repository: Repository, graph: Graph, aliases: Mapping[str, str]) -> list[Episode]:
    """Return the episodes of each project that has the repository's name or its commits."""
    by_project = defaultdict(list)
    for episode in graph.episodes:
        by_project[project_key(graph.by_id[episode.record_id].value("project"))].append(episode)
    names = {
        name for own in _names(repository, aliases) for name in names_of(own, graph.former_projects)
    }
    others = {name: own for name, own in by_project.items() if name and name not in names}
    names.update(_in_history(others, repository))
    found = [episode for name in sorted(names) for episode in by_project.get(name, ())]
    # With no project to vouch for it, an episode needs its own proof.
    for episode in by_project.get("", ()):
        cwd = graph.by_id[episode.record_id].value("cwd")
        if cwd and Path(cwd) == repository.top:
            found.append(episode)
    return found


def _names(repository: Repository, aliases: Mapping[str, str]) -> Iterator[str]:
    yield repository.name
    for pattern, alias in aliases.items():
        folder = Path(pattern).expanduser().as_posix()
        is_named = is_under(repository.name, pattern.lower())
        if is_named or is_under(repository.top.as_posix(), folder):
            yield alias


def _in_history(projects: Mapping[str, list[Episode]], repository: Repository) -> Iterator[str]:
    """Yield the projects whose recorded commits this repository has."""
    made = [commit for own in projects.values() for episode in own for commit in episode.commits]
    if not made:
        return
    since = min(filter(None, (seconds(commit.time) for commit in made)), default=0) - DAY
    by_subject: defaultdict[str, list[GitCommit]] = defaultdict(list)
    for commit in repository.history(int(since)):
        by_subject[subject_key(commit.subject)].append(commit)
    for name, episodes in projects.items():
        subjects = set()
        for commit, has_hash in _own_commits(episodes, by_subject, repository):
            subjects.add(commit.subject)
            if has_hash or len(subjects) >= _PROVING_SUBJECTS:
                yield name
                break


def _own_commits(
    episodes: list[Episode], by_subject: Mapping[str, list[GitCommit]], repository: Repository
) -> Iterator[tuple[GitCommit, bool]]:
    """Yield the commits that the episodes made here, and whether the hash is still the same.

    A session may commit in a repository beside its own, so the commit must hold one of its edits.
    """
    edited = defaultdict(set)
    for episode in episodes:
        edited[episode.record_id].update(episode.files)
        for made in episode.commits if edited[episode.record_id] else ():
            for commit in by_subject.get(subject_key(made.commit.subject), ()):
                has_hash = commit.sha.startswith(made.commit.sha or "-")
                if has_hash or abs(commit.authored - (seconds(made.time) or 0)) <= SLACK:
                    whole = repository.commit(commit.sha)
                    if whole and not edited[episode.record_id].isdisjoint(whole.files):
                        yield commit, has_hash
