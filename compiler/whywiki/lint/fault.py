"""Something to mend, before and after it is put into words."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "info"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "info")

_ERRORS = {"secret", "skipped", "bad line", "bad yaml", "unclosed"}
_SUGGESTIONS = {"unknown session", "unknown kinds", "unknown note", "no reason", "no outcome"}


class Fault(NamedTuple):
    case: str  # locales/ words it as `fault:CASE` and `fix:CASE`, with underscores
    path: str
    line: int = 1
    details: tuple[str, ...] = ()  # what fills the wording
    url: str | None = None  # if it is not the file's own page

    @property
    def severity(self) -> Severity:
        if self.case in _ERRORS:
            return "error"
        return "info" if self.case in _SUGGESTIONS else "warning"


class WordedFault(NamedTuple):
    check: str
    severity: Severity
    path: str  # from the vault, or for the wiki's own files from its folder
    line: int
    message: str
    fix: str
    url: str | None


def grouped(findings: Iterable[WordedFault]) -> dict[tuple[Severity, str], list[WordedFault]]:
    """Group findings by severity and check."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.severity, finding.check].append(finding)
    return groups


def by_fix(findings: Iterable[WordedFault]) -> list[tuple[str, list[WordedFault]]]:
    """Group findings by their fix, the largest group first."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.fix].append(finding)
    return sorted(groups.items(), key=lambda group: -len(group[1]))
