"""Checks on the vault's files."""

import re
from collections import defaultdict
from collections.abc import Iterator

from whywiki.knowledge.links import Resolver
from whywiki.lint.examined import ExaminedWiki
from whywiki.lint.fault import Fault
from whywiki.lint.file_facts import digest
from whywiki.vault.privacy.context_rules import CONTEXTS
from whywiki.vault.privacy.masking import OWN_PATTERN

_AT_LINE = re.compile(r"(?:line (\d+): )?(.*)", re.S)


def secrets(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find secrets. One that is known only by the words beside it may be a sample."""
    for path, marks in subject.marks.items():
        # The surest kind on each line. The user's own patterns are mostly names.
        ordered = sorted(marks.secrets, key=lambda secret: secret[1] not in CONTEXTS)
        for line, kind in dict(s for s in ordered if s[1] != OWN_PATTERN).items():
            yield Fault("possible secret" if kind in CONTEXTS else "secret", path, line, (kind,))


def unreadable(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find files and lines that were left out because they are broken."""
    for skip in (*subject.wiki.skips, *subject.wiki.unreadable_prose()):
        if skip.broken and (cause := _AT_LINE.fullmatch(skip.reason)):
            case = "bad line" if cause[1] else "skipped"
            if cause[2].startswith("symbolic link"):
                case = "link"
            yield Fault(case, skip.path, int(cause[1] or 1), (cause[2],))


def frontmatter(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find frontmatter that is invalid or unclosed, or has no clear date."""
    for path, marks in subject.marks.items():
        if marks.bad_yaml:
            yield Fault("bad yaml", path, marks.bad_yaml)
    for record in subject.wiki.records:
        for warning in record.warnings:
            if warning.startswith("date "):
                yield Fault("bad date", record.path, subject.key_line(record.path, "date"))
            elif said := _AT_LINE.fullmatch(warning):
                case = "unclosed" if "closing" in warning else "warning"
                yield Fault(case, record.path, int(said[1] or 1), (said[2],))


def duplicates(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find copies of a note, except ours beside another tool's and those that say `same_as`."""
    firsts: dict[object, str] = {}
    # A copy's name is its original's with something added.
    for path in sorted(subject.marks, key=len):
        marks = subject.marks[path]
        if not marks.record_id or "same_as" in marks.keys:
            continue
        first = firsts.setdefault((marks.record_id, marks.is_imported), path)
        if first != path:
            yield Fault("same session", path, subject.key_line(path, "session_id"), (first,))
        elif marks.body:
            first = firsts.setdefault(marks.body, path)
            if subject.marks[first].record_id != marks.record_id:
                yield Fault("same text", path, 1, (first,))


def broken_links(subject: ExaminedWiki) -> Iterator[Fault]:
    """Find wikilinks that lead nowhere. One to a private or skipped file is not broken."""
    wiki = subject.wiki
    skipped = Resolver(skip.path for skip in wiki.skips)
    files = defaultdict(list)
    for path, marks in subject.marks.items():
        if marks.links:
            files[marks.record_id].append((path, marks.links))
    for record in wiki.records:
        for path, lines in files.get(record.id, ()):
            for target in wiki.graph.gists[record.id].links:
                if not (line := lines.get(digest(target))):
                    continue
                found, part = wiki.graph.resolver.resolve(target, path)
                if not found and not skipped.resolve(target, path)[0]:
                    yield Fault("no such note", path, line, (target,))
                elif part and found in wiki.graph.by_path:
                    reached = wiki.references.target(target, record)
                    if reached and "#" not in reached.url:
                        yield Fault("no such heading", path, line, (target,))
