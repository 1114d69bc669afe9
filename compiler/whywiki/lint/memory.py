"""Checks on what agents remember: reflections, memory files and perspectives."""

from collections.abc import Iterator

from whywiki.knowledge.learning.ledger import compile_ledger
from whywiki.knowledge.memory.flags import flags
from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import Fault


def overdue_hypotheses(subject: ExaminedWiki) -> Iterator[Fault]:
    days = subject.wiki.project.settings.reflections.overdue_days
    for flag in compile_ledger(subject.wiki.reflections, subject.today, days).flags:
        if flag.kind == "overdue":
            entry = flag.entry
            details = (entry.hypothesis or entry.name, entry.id, entry.day or "?")
            yield Fault("overdue", entry.path, entry.line, details, entry.url)


def undated_entries(subject: ExaminedWiki) -> Iterator[Fault]:
    return _memory_faults(subject, "memory-undated")


def incomplete_perspectives(subject: ExaminedWiki) -> Iterator[Fault]:
    return _memory_faults(
        subject, "perspective-incomplete", "quickref-stale", "perspective-unknown"
    )


def _memory_faults(subject: ExaminedWiki, *codes: str) -> Iterator[Fault]:
    review_days = subject.wiki.project.settings.memory.review_days
    for flag in flags(subject.wiki.memory, subject.today, review_days):
        if flag.code in codes:
            # Its last sentence is advice, for which lint has a place of its own.
            yield Fault(flag.code, flag.path, flag.line, (flag.message.rsplit(". ", 1)[0],))
