"""Commits that give something up. One enters the log only if it replaces a decision."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import tzinfo
from typing import NamedTuple

from whywiki.knowledge.decisions.history import share_project
from whywiki.knowledge.decisions.model import Decision, Finding
from whywiki.knowledge.decisions.naming import ids_of, mark_of
from whywiki.knowledge.decisions.swaps import gives_something_up
from whywiki.knowledge.episodes.model import Episode, MadeCommit
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.fitting import fitted
from whywiki.text.sentences import split_sentences
from whywiki.vault.dates import parse_day

COMMIT_RULE = "commit"
_REVERT = re.compile(r'(?:revert(?:\(.*?\))?:?|reapply) "(.+)"|revert(?:\(.*?\))?: (.+)', re.I)
_GITS_OWN_LINE = re.compile(r"This reverts commit |[\w-]+-by: ", re.I)


def reverted_subject(subject: str) -> str | None:
    """Return the subject of the commit that a commit with this subject takes back."""
    found = _REVERT.fullmatch(subject.strip())
    if found and subject.lower().startswith("reapply"):
        return f'Revert "{found[1]}"'
    return found[1] or found[2] if found else None


def with_commits(
    findings: Sequence[Finding], episodes: Iterable[Episode], record: Record, zone: tzinfo
) -> list[Finding]:
    """Add a doubtful finding for each commit whose subject reverts, drops or swaps something."""
    known = {name for finding in findings for name in finding.ids}
    commits = {f.id: f for f in _commit_findings(episodes, record, zone) if f.id not in known}
    return [*findings, *commits.values()]


def _commit_findings(
    episodes: Iterable[Episode], record: Record, zone: tzinfo
) -> Iterator[Finding]:
    for made in (made for episode in episodes for made in episode.commits):
        subject = made.commit.subject
        if reverted_subject(subject) or gives_something_up(subject):
            yield Finding(
                id=ids_of(record, subject)[0],
                mark=mark_of(record.written_project, subject),
                rule=COMMIT_RULE,
                title=fitted(subject),
                settled_by="agent",
                date=(made.time and parse_day(made.time, zone)) or record.date,
                time=made.time,
                anchor=made.anchor,
                choice=[Excerpt(subject, made.anchor)],
                reasons=_reasons(made),
                is_doubtful=True,
            )


def _reasons(made: MadeCommit) -> list[Excerpt]:
    """The opening of a body says why, unless it only lists the changes."""
    paragraphs = (" ".join(text.split()) for text in made.commit.body.split("\n\n"))
    first = next((text for text in paragraphs if text and not _GITS_OWN_LINE.match(text)), "")
    if first.startswith(("- ", "* ")):
        return []
    return [Excerpt(sentence, made.anchor) for sentence in split_sentences(first)[:2]]


class _Stretch(NamedTuple):
    """The work that a commit ends."""

    record_id: str
    start: str
    end: str


class Deliveries:
    """Finds the decisions that a commit carried out."""

    def __init__(
        self, episodes: Mapping[str, Sequence[Episode]], decisions: Iterable[Decision]
    ) -> None:
        self._made: defaultdict[str, list[_Stretch]] = defaultdict(list)
        for episode in (episode for own in episodes.values() for episode in own):
            start = episode.started
            for made in episode.commits:
                if start and made.time:
                    stretch = _Stretch(episode.record_id, start, made.time)
                    self._made[made.commit.subject].append(stretch)
                start = made.time
        self._in_record: defaultdict[str, list[Decision]] = defaultdict(list)
        for decision in decisions:
            self._in_record[decision.record.id].append(decision)

    def before(self, subject: str, revert: Decision) -> list[Decision]:
        """Return what was decided on the way to a commit with this subject, in its episode."""
        return [
            decision
            for record_id, start, end in self._made.get(subject, ())
            for decision in self._in_record[record_id]
            if start <= (decision.finding.time or "") <= end
            and share_project(decision.record, revert.record)
        ]
