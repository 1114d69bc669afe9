"""The wiki's health check. Each check yields faults, which are worded and masked here."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date

from whywiki.config.base import listed
from whywiki.errors import WhywikiError
from whywiki.lint import articles, decisions, kinds, memory, notes
from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import SEVERITIES, Fault, WordedFault
from whywiki.locales import labels_for
from whywiki.vault.classify import is_under
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki

CHECKS: dict[str, Callable[[ExaminedWiki], Iterator[Fault]]] = {
    "secret": notes.secrets,
    "unreadable": notes.unreadable,
    "frontmatter": notes.frontmatter,
    "duplicate-session": notes.duplicates,
    "broken-link": notes.broken_links,
    "stale-curation": decisions.stale_curation,
    "contradiction": articles.contradictions,
    "stale-article": articles.stale_articles,
    "overdue-hypothesis": memory.overdue_hypotheses,
    "undated-memory": memory.undated_entries,
    "incomplete-perspective": memory.incomplete_perspectives,
    "unknown-kind": kinds.unknown_kinds,
    "no-reason": decisions.without_reason,
    "no-outcome": decisions.without_outcome,
}


def lint(
    wiki: Wiki, today: date, only: Sequence[str] = (), language: str = "en", *, each: bool = False
) -> list[WordedFault]:
    """Run the checks, and return their findings, the gravest first.

    Many records of unknown kind make one finding, unless `each` is set.
    """
    ignored = wiki.project.settings.lint.ignore
    if unknown := [name for name in (*only, *ignored) if name not in CHECKS]:
        raise WhywikiError(f"No check is called {unknown[0]!r}. Choose from {', '.join(CHECKS)}.")
    subject, findings = ExaminedWiki(wiki, today), []
    for name, check in CHECKS.items():
        if only and name not in only:
            continue
        globs = listed(ignored.get(name))
        faults = [f for f in check(subject) if not any(is_under(f.path, glob) for glob in globs)]
        if check is kinds.unknown_kinds and not each:
            faults = kinds.summed_up(faults)
        findings += [_worded(name, fault, subject, language) for fault in faults]
    return sorted(findings, key=lambda finding: SEVERITIES.index(finding.severity))


def _worded(check: str, fault: Fault, subject: ExaminedWiki, language: str) -> WordedFault:
    labels, key = labels_for(language), fault.case.replace(" ", "_").replace("-", "_")
    mask = masker_of(subject.wiki.project.settings)
    details = [mask(detail).replace("\n", " ") for detail in fault.details]
    message, fix = labels[f"fault:{key}"].format(*details), labels[f"fix:{key}"].format(*details)
    record = subject.wiki.graph.by_path.get(fault.path)
    path, url = (record.shown_path, record.url) if record else (mask(fault.path), None)
    return WordedFault(check, fault.severity, path, fault.line, message, fix, fault.url or url)
