"""The commits and pull requests that a call made. Without evidence of success there are none."""

import re
from collections.abc import Iterator

from whywiki.model import Commit, PullRequest
from whywiki.vault.calls.call import Call
from whywiki.vault.calls.shell import Command

_COMMITTED = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)$", re.M)
_NOT_COMMITTED = re.compile(r"^(?:nothing (?:added )?to commit|no changes added to commit)", re.M)
_MESSAGE_OPTIONS = ("-m", "--message", "-am", "-qm", "-sm", "-qam")
_GIT_OPTIONS_WITH_VALUE = ("-C", "-c", "--git-dir", "--work-tree")
_ONLY_PRINT = ("echo", "printf", "grep", "rg", "man", "#")
_PULL_REQUEST_URL = re.compile(r"https://[\w.:-]+/[\w./-]+/(?:pull|merge_requests)/\d+")
_OPENERS = (["gh", "pr", "create"], ["glab", "mr", "create"])
_FIELD = re.compile(r"^(owner|repo|title|body|head|base|draft|maintainer_can_modify): ", re.M)


def commits_of(call: Call, commands: list[Command]) -> list[Commit]:
    """Return the commits that git reported, and those that the call's success proves."""
    committing = [c for c in commands if _git_verb(c) == "commit" and "--dry-run" not in c.words]
    if not committing and not any(_git_verb(c) in ("revert", "cherry-pick") for c in commands):
        return []
    asked = [(command, _commit(_message(command, commands))) for command in committing]
    commits = [Commit(subject, sha=sha) for sha, subject in _COMMITTED.findall(call.output)]
    for command, commit in asked:
        if not commit:
            continue
        if reported := [made for made in commits if _is_same_subject(made, commit)]:
            reported[-1].subject, reported[-1].body = commit.subject, commit.body
        elif sha := _listed_sha(commit, call.output):
            commits.append(Commit(commit.subject, commit.body, sha))
        elif _has_worked(command, call) and len(commits) < len(asked):
            commits.append(commit)
    if len(committing) == len(commits):
        for command, made in zip(committing, commits, strict=True):
            made.is_amend = "--amend" in command.words
    return commits


def pull_requests_of(call: Call, commands: list[Command]) -> Iterator[PullRequest]:
    """Yield the pull requests whose address the call printed."""
    opening = [command for command in commands if _opens_request(command)]
    if not opening or "already exists" in call.output:
        return
    # Git prints other addresses when it pushes, but never one alone on its line.
    urls = filter(_PULL_REQUEST_URL.fullmatch, map(str.strip, call.output.split("\n")))
    for command, url in zip(opening, urls, strict=False):
        title = "".join(command.values("--title", "-t")[-1:])
        body = "".join(command.values("--body", "-b", "--description", "-d")[-1:])
        body = body or _from_file(command, commands, "--body-file", "-F")
        yield PullRequest(_literal(title), _literal(body), url)


def pull_request_of_tool(call: Call) -> Iterator[PullRequest]:
    """Yield the pull request that a tool such as `create_pull_request` opened."""
    url = _PULL_REQUEST_URL.search(call.output)
    if url and call.succeeded is not False and "already exists" not in call.output:
        _, *pieces = _FIELD.split(call.input)
        fields = dict(zip(pieces[::2], pieces[1::2], strict=True))
        title = fields.get("title", "").partition("\n")[0]
        yield PullRequest(title, fields.get("body", "").strip(), url[0])


def _opens_request(command: Command) -> bool:
    return command.words[:3] in _OPENERS or command.words[1:4] in _OPENERS


def _listed_sha(commit: Commit, output: str) -> str | None:
    """Find the commit in what `git log --oneline` printed afterwards."""
    line = rf"^([0-9a-f]{{7,40}}) (?:\(.*?\) )?{re.escape(commit.subject)}$"
    found = re.search(line, output, re.M)
    return found[1] if found else None


def _has_worked(command: Command, call: Call) -> bool:
    if _NOT_COMMITTED.search(call.output):
        return False
    return bool(call.succeeded) and command.decides_status


def _git_verb(command: Command) -> str | None:
    """Git may be started through another program, as in `sudo git commit`."""
    if "git" not in command.words or command.words[0] in _ONLY_PRINT:
        return None
    words = iter(command.words[command.words.index("git") + 1 :])
    for word in words:
        if word in _GIT_OPTIONS_WITH_VALUE:
            next(words, None)
        elif not word.startswith("-"):
            return word
    return None


def _message(command: Command, commands: list[Command]) -> str:
    paragraphs = command.values(*_MESSAGE_OPTIONS)
    return _literal("\n\n".join(paragraphs) or _from_file(command, commands, "-F", "--file"))


def _from_file(command: Command, commands: list[Command], *options: str) -> str:
    """Return the text of the file that an option names, if the same call supplies it."""
    for name in command.values(*options):
        if name in ("-", "/dev/stdin"):
            return command.stdin
        for writer in commands:
            if writer.stdin and {name, f">{name}"} & set(writer.words):
                return writer.stdin
    return ""


def _literal(text: str) -> str:
    """Drop a value that the shell would have worked out, since the log does not hold it."""
    return "" if text.startswith("$") else text.strip()


def _commit(message: str) -> Commit | None:
    subject, _, body = message.partition("\n")
    return Commit(subject.strip(), body.strip()) if subject else None


def _is_same_subject(reported: Commit, asked: Commit) -> bool:
    """Git joins the lines of a first paragraph, and a log may cut the line short."""
    printed = reported.subject.removesuffix("…").strip()
    is_cut = printed != reported.subject and asked.subject.startswith(printed)
    return is_cut or printed.startswith(asked.subject)
