"""Records of unknown kind, each with a rule for mkdocs.yml that would settle it."""

import glob
import json
from collections import Counter
from collections.abc import Iterator

from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import Fault
from whywiki.model import Record
from whywiki.store.memory import memory_paths

_MOST_LISTED = 5
_DATED_NAMES = "[0-9]*"
_KIND = "interactive"  # under both lenses, as `unknown` is, so that the rule hides nothing


def unknown_kinds(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find records of unknown kind, each with the widest rule that changes no other record."""
    records = subject.wiki.records
    taken = {
        (source, pattern)
        for record in records
        if record.rule.startswith(("entry_point", "source"))
        for pattern in _patterns(record)
        for source in (record.source, None)
    }
    memory = memory_paths(subject.wiki.project)  # no sessions, so no kind fits them
    for record in records:
        if record.kind != "unknown" or record.path in memory:
            continue
        free = (pattern for pattern in _patterns(record) if (record.source, pattern) not in taken)
        rule = {"source": record.source, "path": next(free, None) or glob.escape(record.shown_path)}
        written = [f"{k}: {json.dumps(v, ensure_ascii=False)}" for k, v in rule.items() if v]
        case = "unknown session" if record.session_id else "unknown note"
        line = subject.key_line(record.path, "record_kind")
        yield Fault(case, record.path, line, (f"{{{', '.join(written)}, kind: {_KIND}}}",))


def summed_up(faults: list[Fault]) -> list[Fault]:
    """Make one fault of many, with the rule that would settle most of them."""
    if len(faults) <= _MOST_LISTED:
        return faults
    [(details, settled)] = Counter(fault.details for fault in faults).most_common(1)
    first = next(fault for fault in faults if fault.details == details)
    counts = (f"{len(faults):,}", f"{settled:,}")
    return [first._replace(case="unknown kinds", details=(*details, *counts))]


def _patterns(record: Record) -> list[str]:
    """Return the path patterns that would match a record, the widest first."""
    folders = record.shown_path.split("/")[:-1]
    patterns = [glob.escape("/".join(folders[: n + 1])) + "/" for n in range(len(folders))]
    return [*patterns, _DATED_NAMES] if record.shown_path[0] in "0123456789" else patterns
