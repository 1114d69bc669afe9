"""The repository that a session's own checkout delivered to, as the host named it."""

import posixpath
import re
from collections.abc import Iterator

from whywiki.vault.calls.call import Call
from whywiki.vault.calls.layout import is_shell
from whywiki.vault.calls.shell import commands_in
from whywiki.vault.checkouts import repository_name

_PUSHED_TO = re.compile(r"^To (?=[^\s/]+:)\S*[:/]([\w.-]+)/([\w.-]+?)(?:\.git)?/?$", re.M)
_MOVED_TO = re.compile(
    r"^remote: (?:This repository moved\. Please use the new location:\s+remote: +\S*/"
    r"|Project '[^'\n]+' was moved to '\S*/)([\w.-]+?)(?:\.git)?'?\.? *$",
    re.M,
)
_REQUEST_AT = re.compile(r"/([\w.-]+)/([\w.-]+)/(?:pull|merge_requests)/\d+$")
_CHANGES_FOLDER = re.compile(r"""(?:\b(?:cd|pushd|git -C)|^workdir:) +["']?([^"'\n;&|)]+)""", re.M)
# After any of these, an address may be that of another repository.
_OTHER_REPOSITORY = re.compile(
    r"git(?<!\wgit) clone\b|repo(?<!\wrepo) (?:clone|fork|set-default)\b|remote(?<!\wremote) add\b"
    r"|upstream(?<![-\w]upstream)\b|--head[ =][\w-]+:|GH_REPO=(?<!\wGH_REPO=)"
)
_NAMED_REPOSITORY = ("-R", "--repo")


def destination_of(calls: list[Call], cwd: str, project: str) -> str | None:
    """Name the repository that the session's last pull request or push proves its checkout to be.

    A push to `project` itself proves nothing, since a host goes on accepting a former name.
    """
    if not any(_may_deliver(call) for call in calls):
        return None
    own_names = {(repository_name(cwd) or "").lower()}
    destination = owner = None
    is_at_home = True
    commands = [call for call in calls if is_shell(call.tool)]
    for call in commands:
        for folder in _CHANGES_FOLDER.findall(call.input):
            is_at_home = posixpath.normpath(folder.strip().replace("\\", "/")) == cwd
        if not is_at_home or not _may_deliver(call):
            continue
        for pushed_owner, name in _pushes_to_origin(call):
            owner = pushed_owner
            own_names.add(name)
            if moved := _MOVED_TO.search(call.output):
                destination = moved[1].lower()
            elif name != project:
                destination = name
        for host_owner, name in _requests(call):
            if owner in (None, host_owner):  # a fork has another owner than its upstream
                destination = name
    if not destination or project not in own_names:
        return None
    return None if any(_OTHER_REPOSITORY.search(call.input) for call in commands) else destination


def _may_deliver(call: Call) -> bool:
    facts = call.turn.facts
    return bool(facts and facts.pull_requests) or ("push" in call.input and "To " in call.output)


def _pushes_to_origin(call: Call) -> Iterator[tuple[str, str]]:
    pushes = [c.words for c in commands_in(call.input) if c.words[0] == "git" and "push" in c.words]
    for words in pushes:
        named = [word for word in words[words.index("push") + 1 :] if not word.startswith("-")]
        if named[:1] not in ([], ["origin"]):
            return
    if not pushes:
        return
    for owner, name in _PUSHED_TO.findall(call.output):
        yield owner.lower(), name.lower()


def _requests(call: Call) -> Iterator[tuple[str, str]]:
    if any(command.values(*_NAMED_REPOSITORY) for command in commands_in(call.input)):
        return
    if not call.turn.facts:
        return
    for request in call.turn.facts.pull_requests:
        if address := _REQUEST_AT.search((request.url or "").replace("/-/", "/").lower()):
            yield address[1], address[2]
