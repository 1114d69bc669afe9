"""Checks on decisions, and on people's corrections."""

import re
from collections.abc import Iterator
from datetime import timedelta

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.telling import told
from whywiki.knowledge.topics.names import topic_key
from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import Fault
from whywiki.lint.file_facts import line_at

_TIME_FOR_AN_OUTCOME = timedelta(30)


def stale_curation(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find corrections, introductions and topic settings that name nothing."""
    project, graph = subject.wiki.project, subject.wiki.graph
    for line, cause in graph.decision_log.stale:
        yield Fault("stale entry", project.curation_file.name, line, (cause,))
    settings = project.settings.topics
    known = {key for topic in graph.topics for key in (topic.key, *topic.spellings)}
    for key, note in graph.introductions.items():
        if key not in known:
            yield Fault("stale introduction", note.shown_path, 1, (note.title,))
    for name in dict.fromkeys([*settings.pin, *settings.aliases]):
        if topic_key(name) not in known:
            text = project.config_file.read_text("utf-8", "replace")
            place = text.find(name, max(0, text.find("topics:")))
            yield Fault(
                "stale topic", project.config_file.name, line_at(text, max(0, place)), (name,)
            )


def without_reason(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find settled decisions with no reason."""
    for decision in subject.wiki.graph.decisions:
        if decision.status in ("accepted", "rejected") and not told(decision, "reasons"):
            yield _fault("no reason", decision, subject)


def without_outcome(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find accepted decisions that are old enough to have an outcome, and have none."""
    due = str(subject.today - _TIME_FOR_AN_OUTCOME)
    for decision in subject.wiki.graph.decisions:
        is_due = decision.status == "accepted" and (decision.date or "") <= due
        if is_due and not told(decision, "outcome"):
            yield _fault("no outcome", decision, subject)


def _fault(case: str, decision: Decision, subject: ExaminedWiki) -> Fault:
    """Place a fault at the words of the choice, or else at its turn's heading."""
    path, choice = decision.record.path, decision.finding.choice[0]
    text = subject.text(path)
    heading = re.search(rf"\n#+ {re.escape(choice.anchor.upper())}\b", text)
    start = heading.start() + 1 if heading else 0
    words = re.split(r"\n|\[(?:masked|email|user)\]", choice.text.strip())[0]
    line = line_at(text, max(start, text.find(words, start)))
    return Fault(case, path, line, (decision.title, decision.id), decision.url)
