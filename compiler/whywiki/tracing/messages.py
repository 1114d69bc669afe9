"""Matching a commit to the commits and pull requests that episodes recorded."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from whywiki.knowledge.episodes.model import Episode
from whywiki.tracing.evidence import DAY, MINUTE, SLACK, Kind, Lead, seconds
from whywiki.tracing.repository import GitCommit
from whywiki.tracing.targets import request_address
from whywiki.vault.privacy.masking import MASKS, Masker

_SHORT_HASH = 7
LONGEST_REVIEW = 30 * DAY  # from a commit on a branch to the squash that repeats its subject
_LONGEST_CALL = 10 * MINUTE  # checks may run before the commit, in the same call
_REQUEST_IN_SUBJECT = re.compile(r" ?\(#(\d{1,9})\)$|^Merge pull request #(\d{1,9}) from ")
_REQUEST_IN_BODY = re.compile(r"^See merge request \S*!(\d{1,9})$", re.M)
_PICKED_FROM = re.compile(r"^\(cherry picked from commit ([0-9a-f]{40,64})\)$", re.M)
# GitHub lists squashed subjects after a star, and `git merge --squash` indents them.
_LISTED_SUBJECT = re.compile(r"^(?:[*-] | {4})(\S.*)$", re.M)


class _Recorded(NamedTuple):
    episode: Episode
    time: float | None
    sha: str = ""


def subject_key(subject: str) -> str:
    """Return a subject as it is compared, without the number that a squash merge adds."""
    return " ".join(unicodedata.normalize("NFC", _REQUEST_IN_SUBJECT.sub("", subject)).split())


def request_number(commit: GitCommit) -> int | None:
    """Return the number of the pull request that a commit says it merged."""
    found = _REQUEST_IN_SUBJECT.search(commit.subject) or _REQUEST_IN_BODY.search(commit.body)
    return int(found[found.lastindex or 0]) if found else None


def is_same_moment(commit: GitCommit, time: float | None) -> bool:
    """Tell whether a call at this time could have made the commit, or amended it."""
    if time is None:
        return False
    return any(-SLACK <= at - time <= _LONGEST_CALL for at in (commit.authored, commit.committed))


class RecordedDeliveries:
    """The commits and pull requests that episodes recorded."""

    def __init__(
        self, episodes: Iterable[Episode], everyone: Iterable[Episode], mask: Masker
    ) -> None:
        """A subject or a number counts only in `episodes`. A hash counts in any project."""
        self._mask = mask
        self._by_hash: defaultdict[str, list[_Recorded]] = defaultdict(list)
        self._by_subject: defaultdict[str, list[_Recorded]] = defaultdict(list)
        self._by_title: defaultdict[str, list[_Recorded]] = defaultdict(list)
        self._by_number: defaultdict[int, list[_Recorded]] = defaultdict(list)
        for episode in everyone:
            versions = (one for made in episode.commits for one in (made.commit, *made.former))
            for sha in filter(None, (version.sha for version in versions)):
                self._by_hash[sha[:_SHORT_HASH]].append(_Recorded(episode, None, sha))
        for episode in episodes:
            for made in episode.commits:
                recorded = _Recorded(episode, seconds(made.time), made.commit.sha or "")
                for key in {subject_key(one.subject) for one in (made.commit, *made.former)}:
                    self._by_subject[key].append(recorded)
            for opened in episode.pull_requests:
                recorded = _Recorded(episode, seconds(opened.time))
                self._by_title[subject_key(opened.pull_request.title)].append(recorded)
                if address := request_address(opened.pull_request.url or ""):
                    self._by_number[address.number].append(recorded)
        self._has_masks = any(mark in subject for subject in self._by_subject for mark in MASKS)

    def with_hash(self, sha: str) -> list[Episode]:
        """Return the episodes that made a commit. Either hash may be the shorter."""
        candidates = self._by_hash.get(sha[:_SHORT_HASH], [])
        return [r.episode for r in candidates if sha.startswith(r.sha) or r.sha.startswith(sha)]

    def leads_to(self, commit: GitCommit, earlier: Sequence[GitCommit]) -> Iterator[Lead]:
        """Yield the episodes that a commit's hash or message names, given its ancestors."""
        hashes = [commit.sha, *_PICKED_FROM.findall(commit.body)]
        if makers := [episode for sha in hashes for episode in self.with_hash(sha)]:
            yield from (Lead(episode, "hash", commit) for episode in makers)
            return
        number = request_number(commit)
        opened = self._by_number.get(number, []) if number else []
        opened = [r for r in opened if (r.time or 0) <= commit.committed + SLACK]
        searches: list[tuple[Kind, dict[str, list[_Recorded]], str]]
        searches = [("message", self._by_subject, commit.subject)]
        searches += [
            ("squashed", self._by_subject, s) for s in _LISTED_SUBJECT.findall(commit.body)
        ]
        if not opened:
            searches.append(("pull request", self._by_title, commit.subject))
        yield from (Lead(recorded.episode, "pull request", commit) for recorded in opened)
        for kind, table, subject in searches:
            key = subject_key(subject)
            same = table.get(key)
            if not same and self._has_masks:
                same = table.get(self._mask(key))
            fitting = [r for r in same or () if key and _fits(r, key, commit, earlier)]
            if fitting:
                nearest = min(fitting, key=lambda r: abs(commit.authored - (r.time or 0)))
                yield Lead(nearest.episode, kind, commit)


def _fits(recorded: _Recorded, key: str, commit: GitCommit, earlier: Sequence[GitCommit]) -> bool:
    """Tell whether a recorded commit with the same subject is this commit.

    Subjects such as "Fix a typo" recur, so the time or the files must agree as well.
    """
    time = recorded.time
    for other in earlier:
        if recorded.sha and other.sha.startswith(recorded.sha):
            return False
        if time and subject_key(other.subject) == key:
            is_closer = abs(other.authored - time) < abs(commit.authored - time)
            if is_closer and other.committed >= time - SLACK:
                return False
    if is_same_moment(commit, time):
        return True
    if time and not -SLACK <= commit.committed - time <= LONGEST_REVIEW:
        return False
    if files := recorded.episode.files:
        return not set(files).isdisjoint(commit.files)
    # It only committed what others had edited.
    return bool(time and commit.authored - time <= DAY)
