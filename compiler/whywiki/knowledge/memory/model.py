"""An agent's long-term memory and its perspectives, as plain data."""

from typing import Literal

from msgspec import Struct

SECTIONS = ("checkpoint", "inventory", "rule", "lesson")  # in order of priority
DIMENSIONS = ("models", "expression", "tensions", "boundaries", "heuristics")


class Located(Struct, kw_only=True):
    path: str  # masked
    line: int
    url: str  # the record's page, at the heading above


class Flag(Struct):
    code: str
    path: str
    line: int
    message: str


class MemoryEntry(Located, kw_only=True):
    kind: str  # one of SECTIONS, or "other"
    heading: str
    text: str  # whole, on one line, without its dates
    date: str | None
    reviewed: str | None  # the last day that anyone wrote or confirmed it
    status: Literal["current", "replaced", "archived"]
    until: str | None
    is_remark: bool  # it introduces entries, or the file


class Tag(Struct):
    """A git tag that a checkpoint names."""

    name: str
    commit: str
    date: str
    url: str | None


class MemoryFile(Struct):
    workspace: str
    record_id: str
    url: str
    entries: list[MemoryEntry]
    tags: dict[int, list[Tag]] = {}  # by the checkpoint's line

    @property
    def is_free_form(self) -> bool:
        return all(entry.kind == "other" for entry in self.entries)


class Point(Struct):
    """One mental model, heuristic or the like."""

    name: str
    gist: str
    has_example: bool
    has_limit: bool


class Dimension(Located, kw_only=True):
    points: list[Point]


class WrittenReference(Located, kw_only=True):
    """A quick reference that someone wrote or pasted."""

    lines: list[str]
    state: Literal["fresh", "unknown", "fingerprint", "version", "date"]  # the last three: stale
    had: str = ""  # the fingerprint, version or date that it was made at
    has: str = ""  # the full text's

    @property
    def is_stale(self) -> bool:
        return self.state not in ("fresh", "unknown")


class Perspective(Struct, kw_only=True):
    name: str
    title: str
    path: str
    url: str
    full_url: str
    aliases: list[str]
    version: str | None
    date: str | None
    fingerprint: str
    tokens: int  # of the full text
    dimensions: dict[str, Dimension]
    strengths: list[str]  # what it says that it is for
    triggers: list[str]  # the phrases that call it
    domains: list[str]  # the likeliest first
    cluster: str | None  # as someone wrote it
    quick_reference: dict[str, list[str]]  # compiled from the full text
    written: WrittenReference | None = None

    @property
    def missing(self) -> list[str]:
        return [key for key in DIMENSIONS if key not in self.dimensions]

    @property
    def lens(self) -> str:
        return "".join(self.quick_reference.get("lens", self.strengths[:1]))


class RoutingRow(Located, kw_only=True):
    """A line of someone's routing table, council presets or inventory."""

    topic: str
    members: list[str]  # the names of perspectives
    unknown: list[str]  # as written


class Memory(Struct):
    files: list[MemoryFile] = []
    perspectives: list[Perspective] = []
    routes: list[RoutingRow] = []
    councils: list[RoutingRow] = []
    other_skills: list[str] = []  # record ids
    problems: list[Flag] = []  # files that could not be read
    withheld: list[str] = []  # memory files that are private, or have private spans

    def current(self, kind: str) -> list[MemoryEntry]:
        """The entries in force. Checkpoints come newest first, the rest as written."""
        entries = [e for file in self.files for e in file.entries if e.status == "current"]
        entries = [e for e in entries if e.kind == kind and (kind == "rule" or not e.is_remark)]
        if kind == "checkpoint":
            entries.sort(key=lambda entry: entry.date or "", reverse=True)
        return entries
