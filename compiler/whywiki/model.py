"""The data that every layer passes around."""

import hashlib
import unicodedata
from typing import Literal

from msgspec import Struct

KINDS = ("dialogue", "agent_work", "interactive", "codex_review", "chatgpt", "mixed", "unknown")

# `system` is text injected under the user's name. `note` is prose outside any conversation:
# a whole Obsidian note, or the sections above a transcript.
Role = Literal["user", "assistant", "tool", "system", "note"]
SPOKEN: frozenset[Role] = frozenset({"user", "assistant", "note"})
BY_A_MODEL = "title by a model"  # how the command and MCP mark one


class Commit(Struct):
    subject: str
    body: str = ""
    sha: str | None = None  # as short as git printed it
    is_amend: bool = False  # it took the place of the commit before it


class PullRequest(Struct):
    title: str
    body: str = ""
    url: str | None = None


class Check(Struct):
    kind: str  # "tests", "lint", "types" or "build"
    passed: bool


class Facts(Struct):
    """What a tool call did, as far as the call and its output prove."""

    succeeded: bool | None = None
    files: list[str] = []  # those that it edited, relative to the repository
    commits: list[Commit] = []
    pull_requests: list[PullRequest] = []
    checks: list[Check] = []
    handed: list[str] = []  # digests of the tasks that it gave and of the agents that it started


class Turn(Struct):
    role: Role
    text: str
    anchor: str = ""
    time: str | None = None  # ISO 8601, with an offset
    label: str | None = None  # such as a tool's name
    facts: Facts | None = None  # of a tool call
    is_reduced: bool = False  # its own text was left out, and `text` only states its facts
    pictures: list[str] = []  # the names of the files that `[image]` stands for in its text

    @property
    def is_taken_back(self) -> bool:
        """Whether it is speech that a rewind or an edit took back."""
        return self.role == "system" and (self.label or "").startswith("Rewound ")


class Record(Struct, kw_only=True):
    """A session or a note, already classified and masked."""

    id: str
    path: str = ""  # relative to the vault; unmasked, so pages use `shown_path`
    shown_path: str
    title: str
    written_title: str | None = None  # the note's own, where `title` is a better one
    date: str | None = None  # YYYY-MM-DD in the wiki's time zone
    source: str | None = None
    session_id: str | None = None
    authors_id: str | None = None  # an exported note's id in its author's vault, if that differs
    kind: str = "unknown"
    rule: str = "none"
    tags: list[str] = []
    aliases: list[str] = []
    properties: dict[str, list[str]] = {}  # the rest of the frontmatter
    parent_id: str | None = None  # the record of the session that dispatched or forked this one
    shared_with: list[str] = []  # records that share its first turns, and may be its parent
    repository: str | None = None  # the name that its pushes or pull requests give its project
    former_project: str | None = None  # the `project` in its note, if that was renamed since
    is_transcript: bool = False
    is_imported: bool = False  # whywiki wrote the note
    warnings: list[str] = []
    turns: list[Turn] = []
    # Only if the turns are cut down to cited passages: the JSON that `vault/findings.py` defines.
    findings: str | None = None
    reading: str | None = None  # what a model read in it, as `vault/readings/stored.py` defines

    @property
    def url(self) -> str:
        return f"records/{self.id}/"

    @property
    def written_project(self) -> str | None:
        """The project as its note names it, which stored marks are made from."""
        return self.former_project or self.value("project")

    def value(self, key: str) -> str | None:
        return next(iter(self.properties.get(key, ())), None)


class Skip(Struct, tag=True):
    """A file in the vault that is not a record."""

    path: str
    reason: str
    broken: bool = False  # the user would want it to be a record
    withheld_ids: list[str] = []  # the records that it keeps out of the wiki


def record_id(identity: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", identity).encode()).hexdigest()[:12]


def url_of(file: str) -> str:
    """Where MkDocs puts a Markdown file."""
    *folders, name = file.removesuffix(".md").split("/")
    return "".join(f"{part}/" for part in [*folders, *{name} - {"index", "README"}])
