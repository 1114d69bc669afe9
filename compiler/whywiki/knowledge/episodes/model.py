"""An episode, as one record shows it."""

from typing import Literal

from msgspec import Struct

from whywiki.model import Check, Commit, PullRequest
from whywiki.text.excerpt import Excerpt

# Where a title came from. All but the last three were written to sum the work up.
TitleSource = Literal["pull request", "plan", "commit", "record", "request", "reply", "files"]
SUMMARIES: tuple[TitleSource, ...] = ("pull request", "plan", "commit")
HandOffKind = Literal["sub-agent", "plan", "dispatch"]


class MadeCommit(Struct, array_like=True):
    commit: Commit
    anchor: str
    time: str | None
    former: list[Commit] = []  # those that it amended or repeated


class OpenedPullRequest(Struct, array_like=True):
    pull_request: PullRequest
    anchor: str
    time: str | None


class Given(Struct, array_like=True):
    """A plan, or a call with a task, that another session may have taken up."""

    anchor: str
    time: str | None
    is_plan: bool
    digests: list[str]


class Episode(Struct, omit_defaults=True, kw_only=True):
    """A request and its discussion, the work on it, and the result."""

    id: str
    record_id: str
    title: str
    title_source: TitleSource
    written_by: str = ""  # the model that wrote the title, if one did
    by_rules: "Episode | None" = None  # as it was before that model read it
    title_anchor: str = ""  # of the turn whose sentence it is, if any
    first: str  # the anchor of its first turn
    last: str
    anchors: list[str] = []  # of all its turns
    started: str | None = None  # the times of those turns
    ended: str | None = None
    request: Excerpt | None = None
    result: Excerpt | None = None  # from a commit's body or a reply, if there was work
    commits: list[MadeCommit] = []
    pull_requests: list[OpenedPullRequest] = []
    files: list[str] = []
    edit_times: dict[str, list[str]] = {}  # by file, in order
    checks: list[Check] = []  # the last verdict of each kind
    # The two ends of hand-offs, which `Graph.handoffs` joins.
    given: list[Given] = []
    taken: list[str] = []  # digests of its first prompt
    asked: str | None = None  # that prompt's time
    origin: tuple[HandOffKind, str] | None = None  # as a note of cited passages states it

    @property
    def url(self) -> str:
        return f"records/{self.record_id}/#{self.first}"
