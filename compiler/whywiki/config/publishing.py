"""The `publish:` settings."""

import re
from typing import Literal

import msgspec
from msgspec import field

from whywiki.config.base import Names, Strict, listed
from whywiki.model import KINDS

_PERIOD = r"[0-9]{4}(-(0[1-9]|1[0-2])(-(0[1-9]|[12][0-9]|3[01]))?)?"


class Filter(Strict, frozen=True):
    """Conditions on a record. Each takes one value or a list."""

    kind: Names | None = None  # its `record_kind`
    source: Names | None = None  # its source, such as ChatGPT
    author: Names | None = None  # its `author`
    project: Names | None = None  # its `project`
    tag: Names | None = None  # one of its tags
    path: Names | None = None  # a glob for its path in the vault, or a folder above it
    since: str | None = field(default=None, name="from")  # the first year, month or day
    until: str | None = field(default=None, name="to")  # the last year, month or day

    def __post_init__(self) -> None:
        for bound in (self.since, self.until):
            if bound is not None and not re.fullmatch(_PERIOD, str(bound)):
                raise ValueError("write `from` and `to` as 2026, 2026-04 or 2026-04-08")
        for key in ("kind", "source", "project", "tag"):
            if isinstance(names := getattr(self, key), str) and "," in names:
                raise ValueError(f"write several values as a list: {key}: [{names}]")
        for kind in listed(self.kind):
            from difflib import get_close_matches

            # A note may have a kind of its own, so only a near miss is taken for a slip.
            if (meant := get_close_matches(kind.lower(), KINDS, 1)) and meant[0] != kind.lower():
                raise ValueError(f"there is no kind {kind!r}. Did you mean {meant[0]}?")

    def covers(self, day: str) -> bool:
        until = self.until or ""
        return (self.since or "") <= day and day[: len(until)] <= until


class Publishing(Strict, frozen=True):
    """What builds and exports leave out. Your own preview still shows it."""

    # How much of a record goes out. `speech` leaves out tool input and output and injected text,
    # `all` keeps them, and `cited` gives only the passages that compiled pages cite.
    text: Literal["cited", "speech", "all"] = "speech"
    pictures: bool = False  # pictures from sessions go out, unless `text` is `cited`
    allow_list: bool = False  # nothing goes out until `include` names it
    include: Filter | tuple[Filter, ...] | None = None  # all keys of any one entry must hold
    exclude: Filter | tuple[Filter, ...] | None = None  # any one key is enough

    def __post_init__(self) -> None:
        for rule in self.excluded:
            if () in msgspec.structs.astuple(rule):
                raise ValueError('a key of `exclude` has no value. Write `#hr` as "#hr"')

    @property
    def is_allow_list(self) -> bool:
        return self.allow_list or self.include is not None

    @property
    def included(self) -> tuple[Filter, ...]:
        return listed(self.include)

    @property
    def excluded(self) -> tuple[Filter, ...]:
        return listed(self.exclude)
