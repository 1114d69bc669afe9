"""Facts as an export stores them, in the place of a turn's text.

They are plain lines, not JSON, so that they survive masking and read well in a diff.
"""

import re
from collections.abc import Iterator

from whywiki.model import Check, Commit, Facts, PullRequest

VERSION = 1
_OPENING = "whywiki facts, version "
_INDENT = "  | "
_UNKNOWN = "-"
_LINE = re.compile(
    r"(call|edited|check|handed|commit|amended commit|pull request)(?: (\S+))?:(?: (.*))?"
)


def stored_facts(facts: Facts) -> str:
    """Write facts so that `read_stored` gives them back."""
    return "\n".join(_lines(facts))


def _lines(facts: Facts) -> Iterator[str]:
    yield f"{_OPENING}{VERSION}"
    if facts.succeeded is not None:
        yield f"call: {'succeeded' if facts.succeeded else 'failed'}"
    for path in facts.files:
        yield f"edited: {path}"
    for check in facts.checks:
        yield f"check {check.kind}: {'passed' if check.passed else 'failed'}"
    if facts.handed:
        yield f"handed: {' '.join(facts.handed)}"
    for commit in facts.commits:
        kind = "amended commit" if commit.is_amend else "commit"
        yield f"{kind} {commit.sha or _UNKNOWN}: {commit.subject}"
        yield from _indented(commit.body)
    for request in facts.pull_requests:
        yield f"pull request {request.url or _UNKNOWN}: {request.title}"
        yield from _indented(request.body)


def _indented(body: str) -> list[str]:
    return [f"{_INDENT}{line}".rstrip() for line in body.split("\n")] if body else []


def stored_version(text: str) -> str | None:
    """Return the version of the facts that a turn holds, or None if it holds ordinary text."""
    if not text.startswith(_OPENING):
        return None
    return text.partition("\n")[0].removeprefix(_OPENING).strip()


def read_stored(text: str) -> Facts:
    """Read facts of the present version. A line of an unknown form is passed over."""
    facts = Facts()
    message: Commit | PullRequest | None = None
    for line in text.split("\n")[1:]:
        if message and line.startswith(_INDENT.rstrip()):
            message.body += f"{line[len(_INDENT) :]}\n"
        elif found := _LINE.fullmatch(line):
            name = None if found[2] == _UNKNOWN else found[2]
            message = _add(facts, found[1], name, found[3] or "")
    messages: list[Commit | PullRequest] = [*facts.commits, *facts.pull_requests]
    for message in messages:
        message.body = message.body.strip()
    return facts


def _add(facts: Facts, kind: str, name: str | None, value: str) -> Commit | PullRequest | None:
    """Add one fact. Return it if the lines below are its body."""
    if kind in ("commit", "amended commit"):
        facts.commits.append(Commit(value, sha=name, is_amend=kind != "commit"))
        return facts.commits[-1]
    if kind == "pull request":
        facts.pull_requests.append(PullRequest(value, url=name))
        return facts.pull_requests[-1]
    if kind == "call":
        facts.succeeded = value == "succeeded"
    elif kind == "edited":
        facts.files.append(value)
    elif kind == "handed":
        facts.handed += value.split()
    elif name and value in ("passed", "failed"):
        facts.checks.append(Check(name, value == "passed"))
    return None
