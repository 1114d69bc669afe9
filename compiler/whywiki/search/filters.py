"""Which records meet a query's filters. `assets/search-filters.js` is its twin."""

import re
from collections.abc import Sequence

import numpy as np

from whywiki.search.analysis import searchable
from whywiki.search.index import Index
from whywiki.search.varint import Numbers

Condition = tuple[str, str, bool]  # a filter's name, its value, and whether it must hold


def meeting(index: Index, conditions: list[Condition]) -> Numbers:
    """Values of one filter are alternatives. Different filters must all hold."""
    allowed = np.full(index.record_count, True)
    wanted: dict[str, Numbers] = {}
    for name, value, must_hold in conditions:
        members = _members(index, name, value)
        if must_hold:
            wanted[name] = wanted.get(name, members) | members
        else:
            allowed &= ~members
    for members in wanted.values():
        allowed &= members
    return allowed


def unknown_filters(index: Index, conditions: list[Condition]) -> list[str]:
    """List the filters whose value no record has, or is no date."""
    unknown = []
    for name, value, _ in conditions:
        is_known = _day(value) if name in ("from", "to") else _members(index, name, value).any()
        if not is_known:
            unknown.append(f"{name}:{value}")
    return unknown


def of_kinds(index: Index, kinds: Sequence[str]) -> Numbers:
    """Say of each record whether it is of one of these kinds."""
    wanted = [searchable(kind) in map(searchable, kinds) for kind in index.manifest["kinds"]]
    return np.array(wanted, bool)[np.array(index.manifest["kindOf"], np.int64)]


def _members(index: Index, name: str, value: str) -> Numbers:
    if name == "kind":
        return of_kinds(index, [value])
    members = np.full(index.record_count, False)
    if name in ("from", "to"):
        if limit := _day(value):
            cut = [day[: len(limit)] for day in index.facets["dates"]]
            members[:] = [d != "" and (d >= limit if name == "from" else d <= limit) for d in cut]
        return members
    for former, present in index.facets["formerProjects"].items():
        if name in ("project", "topic") and _plain(former) == _plain(value):
            value = present
    for written, documents in index.facets["values"].get(name, {}).items():
        if _plain(written) == _plain(value):
            members[documents] = True
    return members


def _day(value: str) -> str | None:
    """`2026-04` and `2026/4` stand for the whole month."""
    day = "-".join(part.zfill(2) for part in re.findall(r"[0-9]+", value))
    return day if re.match("[0-9]{4}", day) else None


def _plain(name: str) -> str:
    return re.sub(r"^#|[ _-]", "", searchable(name))
