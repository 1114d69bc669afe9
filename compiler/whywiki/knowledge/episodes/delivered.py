"""Which of an episode's commits and pull requests say what it was about."""

from whywiki.knowledge.episodes.commits import (
    is_fix,
    is_other_matter,
    is_supporting,
    undoes,
    without_type,
)
from whywiki.knowledge.episodes.model import Episode, MadeCommit, OpenedPullRequest
from whywiki.model import Turn
from whywiki.text.words import terms_of

_OWN_SHARE = 0.4  # of the terms in a pull request's title, which the episode's work must have
_COMPARED_COMMITS = 30
COMPARED_CHARS = 1000


def is_own_work(opened: OpenedPullRequest, episode: Episode, prompts: list[Turn]) -> bool:
    """Tell whether a pull request is about this episode's work, not an earlier session's."""
    title = opened.pull_request.title
    if not (episode.files or episode.commits) or is_undone(title, episode.commits):
        return False
    told = [f"{made.commit.subject} {made.commit.body}" for made in episode.commits]
    told = told or [prompt.text for prompt in prompts]
    known = terms_of(" ".join([*(text[:COMPARED_CHARS] for text in told), *episode.files]))
    named = terms_of(without_type(title))
    return len(named & known) >= _OWN_SHARE * len(named)


def is_undone(title: str, later: list[MadeCommit]) -> bool:
    """Tell whether one of these commits takes back what a title announces."""
    return any(undoes(made.commit, title) for made in later[:_COMPARED_COMMITS])


def lasting(commits: list[MadeCommit]) -> list[MadeCommit]:
    """Leave out the commits that a later one took back."""
    return [
        made
        for place, made in enumerate(commits, 1)
        if not is_undone(made.commit.subject, commits[place : place + _COMPARED_COMMITS])
    ]


def by_bearing(commits: list[MadeCommit], prompts: list[Turn]) -> list[MadeCommit]:
    """Sort commits so that a feature, and the one most like the request, come first."""
    if len(commits) < 2:
        return commits
    asked = terms_of(prompts[0].text[:COMPARED_CHARS]) if prompts else frozenset()

    def bearing(made: MadeCommit) -> int:
        subject = made.commit.subject
        return len(asked & terms_of(subject)) + subject.lower().startswith("feat")

    return sorted(commits, key=bearing, reverse=True)


def matters_among(ranked: list[MadeCommit], turns: list[Turn]) -> list[MadeCommit]:
    """Keep one commit for each matter. Tests and docs do not count beside a feature."""
    touch_ups = _touch_ups(turns)
    changes = [made for made in ranked if made.anchor not in touch_ups] or ranked
    first, *others = sorted(changes, key=lambda made: is_supporting(made.commit))
    has_feature = not (is_supporting(first.commit) or is_fix(first.commit))
    matters = [first]
    for made in others[:_COMPARED_COMMITS]:
        is_lesser = has_feature and is_supporting(made.commit)
        if not is_lesser and is_other_matter(made.commit, (other.commit for other in matters)):
            matters.append(made)
    return matters


def _touch_ups(turns: list[Turn]) -> set[str]:
    """Return the anchors of the commits that only fix files which were committed before."""
    anchors = set()
    committed: set[str] = set()
    edited: set[str] = set()
    for turn in turns:
        edited.update(turn.facts.files if turn.facts else ())
        if turn.facts and turn.facts.commits:
            if edited & committed and all(map(is_fix, turn.facts.commits)):
                anchors.add(turn.anchor)
            committed |= edited
            edited = set()
    return anchors
