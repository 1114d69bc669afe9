"""Publishing filters: whether a record may go out. In doubt, it stays in."""

import unicodedata
from collections.abc import Callable, Iterator, Sequence

from whywiki.config import Filter, Project, listed
from whywiki.model import Record
from whywiki.text.tags import tag_name
from whywiki.vault.classify import is_under
from whywiki.vault.dates import parse_day
from whywiki.vault.origin import canonical_source

HELD_BACK = "held back: "


def _plain(name: str) -> str:
    return tag_name(unicodedata.normalize("NFKC", name).lstrip("[#@ ").rstrip("]@ ")).casefold()


def _is_among(name: str, values: Sequence[str]) -> bool:
    """A value may be a wikilink with a label, or several names with commas."""
    parts = (part for value in values for part in (value, *value.replace("|", ",").split(",")))
    return _plain(name) in map(_plain, parts)


def _has(*keys: str) -> Callable[[Record, str], bool]:
    return lambda record, name: any(_is_among(name, record.properties.get(k, ())) for k in keys)


_MATCHES: dict[str, Callable[[Record, str], bool]] = {
    "kind": lambda record, name: _plain(name) == _plain(record.kind),
    "source": lambda record, name: _is_among(canonical_source(name) or name, [record.source or ""]),
    "author": _has("author", "authors"),
    "project": _has("project", "projects"),
    "tag": lambda record, name: any(is_under(_plain(tag), _plain(name)) for tag in record.tags),
    "path": lambda record, name: _is_in_folder(record.path, name),
}


def _is_in_folder(path: str, pattern: str) -> bool:
    pattern = pattern.casefold().replace("\\", "/").removeprefix("./").lstrip("/")
    # To a glob, `[2026] plans` is one digit and ` plans`. To its owner it is a folder.
    spellings = (pattern, pattern.removeprefix("**/"), pattern.replace("[", "[[]"))
    return any(is_under(path.casefold(), spelling) for spelling in spellings)


def held_back(record: Record, project: Project) -> str | None:
    """Return why the filters keep a record out, if they do. Its metadata must be unmasked."""
    if not project.is_filtered:
        return None
    publish, zone = project.settings.publish, project.settings.zone
    spoken = (parse_day(turn.time, zone) for turn in record.turns if turn.time)
    days = set(filter(None, (record.date, *spoken)))
    # To its owner, `@workspace/MEMORY.md` is `MEMORY.md`.
    within = record.path.partition("/")[2] if record.path.startswith("@") else ""
    for rule in publish.excluded:
        for key, name in conditions(rule):
            if _MATCHES[key](record, name) or (key == "path" and _is_in_folder(within, name)):
                return f"{HELD_BACK}publish.exclude has {key}: {name}"
        if (rule.since or rule.until) and (not days or any(map(rule.covers, days))):
            return f"{HELD_BACK}publish.exclude has {'its date' if days else 'dates; it has none'}"
    if publish.is_allow_list and not any(_admits(r, record, days) for r in publish.included):
        return f"{HELD_BACK}not in publish.include"
    return None


def path_held_back(path: str, project: Project) -> str | None:
    """Return why an attachment's path keeps it out. `include` admits it with its note."""
    if not project.is_filtered:
        return None
    for rule in project.settings.publish.excluded:
        for name in listed(rule.path):
            if _is_in_folder(path, name):
                return f"{HELD_BACK}publish.exclude has path: {name}"
    return None


def conditions(rule: Filter) -> Iterator[tuple[str, str]]:
    return ((key, name) for key in _MATCHES for name in listed(getattr(rule, key)))


def _admits(rule: Filter, record: Record, days: set[str]) -> bool:
    """Every key must hold, by any of its values. A rule or a key left empty admits nothing."""
    met = [
        any(matches(record, name) for name in listed(getattr(rule, key)))
        for key, matches in _MATCHES.items()
        if getattr(rule, key) is not None
    ]
    if rule.since or rule.until:
        met.append(bool(days) and all(map(rule.covers, days)))
    return bool(met) and all(met)
