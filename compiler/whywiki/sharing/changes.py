"""How the published wiki differs from the last time that someone asked."""

import zlib
from typing import NamedTuple

import msgspec

from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.site.render.markdown_page import escaped
from whywiki.wiki import FOR_SITE, Wiki
from whywiki.wiki.rendered import bodies_of

_MAX_NAMED = 10


class _Seen(msgspec.Struct):
    """Ids and checksums only, so that what is withheld later leaves no word in a CI cache."""

    records: dict[str, int] = {}
    decisions: dict[str, int] = {}


class Difference(NamedTuple):
    of: str
    total: int
    new: list[str]  # titles, newest first
    changed: int
    removed: int


def changes(project: Project) -> list[Difference]:
    """Compare the published records and decisions with last time, and remember them."""
    wiki, file = Wiki(project.for_publishing(), FOR_SITE), project.cache_dir / "changes.json"
    try:
        before = msgspec.json.decode(file.read_bytes(), type=_Seen)
    except (FileNotFoundError, msgspec.DecodeError):
        before = _Seen()
    # A pipeline starts with no site, so the build cannot know that there was a good one.
    if before.records and wiki.is_empty:
        raise WhywikiError(
            f"The vault has no records, and last time it had {len(before.records)}. "
            f"If that is meant, delete {file}, or the pipeline's cache."
        )
    graph = wiki.graph
    now = _Seen(
        {r.id: _checksum(r.title, r.kind, r.tags, body.html) for r, body in bodies_of(wiki)},
        {d.finding.id: _checksum(d.title, d.status) for d in graph.decisions},
    )
    write_atomically(file, msgspec.json.encode(now))
    decisions = {decision.finding.id: decision.title for decision in graph.decisions}
    return [
        _difference("records", before.records, now.records, {r.id: r.title for r in graph.records}),
        _difference("decisions", before.decisions, now.decisions, decisions),
    ]


def summary(differences: list[Difference]) -> str:
    """Write the differences as Markdown."""
    lines = ["| | Published | New | Changed | Removed |", "|---|--:|--:|--:|--:|"]
    lines += [
        f"| {d.of.title()} | {d.total} | {len(d.new)} | {d.changed} | {d.removed} |"
        for d in differences
    ]
    for difference in reversed(differences):
        if new := difference.new:
            lines += ["", f"New {difference.of}:", ""]
            lines += [f"- {escaped(title)}" for title in new[:_MAX_NAMED]]
            if len(new) > _MAX_NAMED:
                lines.append(f"- and {len(new) - _MAX_NAMED} more")
    if not differences[0].total:
        lines += ["", "No record is published. `whywiki publish-report` says why."]
    return "\n".join(lines)


def _checksum(*parts: object) -> int:
    return zlib.crc32(msgspec.msgpack.encode(parts))


def _difference(
    of: str, before: dict[str, int], now: dict[str, int], titles: dict[str, str]
) -> Difference:
    new = [title for key, title in titles.items() if key not in before]
    changed = sum(before.get(key, checksum) != checksum for key, checksum in now.items())
    return Difference(of, len(now), new, changed, len(before.keys() - now.keys()))
