"""The evidence that a call handed work on: digests of the tasks that it gave, and agents' ids.

Exports store the digests, so how they are made is a stored format. They hold no words.
"""

import hashlib
import re
import unicodedata
from collections.abc import Iterator

from whywiki.vault.calls.call import Call
from whywiki.vault.calls.layout import CUT_MARK
from whywiki.vault.calls.shell import OTHER_FIELDS, Command, commands_in

_DIGEST_CHARS = 12
_MIN_TASK_BYTES = 16  # of its letters: four English words, or six Japanese characters
_OPENING_LETTERS = 500  # import keeps at least this much of a long call
_MAX_TASKS = 20
_MAX_NESTING = 2  # as in `ssh host 'tmux send-keys "claude \"task\""'`
_NOT_A_LETTER = re.compile(r"\\+[nt]|[\W_]+")
# A task has spaces or is not in ASCII, which keeps paths, addresses and keys out.
_PROSE = re.compile(r"\S\s+\S+\s+\S|[^\x00-\x7f]")
MAY_HOLD_TASK = re.compile(r"['\"\x80-\U0010ffff]|<<")
_TAKE_NO_TASK = frozenset("awk curl find gh git glab grep jq psql rg sed sqlite3".split())
_AGENT_TOOL = re.compile(r"\Atask\Z|agent|spawn|dispatch|delegate|codex|claude", re.I)
_TASK_FIELD = re.compile(r"^(?:prompt|message|task|objective): ", re.M)
_AGENT_ID = re.compile(r"(?:^agentId: |\"agent_id\": ?\")([\w-]{4,64})", re.M)


def whole_digest(text: str) -> str | None:
    """Digest a text's letters, so that quoting and spacing do not count. None if it is short."""
    letters = _letters(text)
    return _digest(letters) if len(letters.encode()) >= _MIN_TASK_BYTES else None


def opening_digest(text: str) -> str | None:
    """Digest the start of a long text, for a call that was cut. None if it is too short."""
    letters = _letters(text[: 4 * _OPENING_LETTERS])
    return _digest(f"{letters[:_OPENING_LETTERS]}…") if len(letters) >= _OPENING_LETTERS else None


def agent_digest(agent_id: str) -> str:
    """Digest the id by which a call and a sub-agent's own log name it."""
    return _digest(f"agent {agent_id}")


def handed_by_tool(call: Call) -> list[str]:
    """Return the digests for a call of a tool that starts an agent."""
    if not _AGENT_TOOL.search(call.tool) or _never_ran(call):
        return []
    digests: list[str | None] = [agent_digest(name) for name in _AGENT_ID.findall(call.output)]
    if field := _TASK_FIELD.search(call.input):
        task, *rest = CUT_MARK.split(call.input[field.end() :], maxsplit=1)
        if rest:
            digests.append(opening_digest(task))
        else:  # a task's own last line may look like another argument
            digests += [whole_digest(task), whole_digest(OTHER_FIELDS.sub("", task))]
    return list(dict.fromkeys(filter(None, digests)))[:_MAX_TASKS]


def handed_by_commands(call: Call, commands: list[Command]) -> list[str]:
    """Return the digests of the arguments and here-documents that could be a task."""
    if _never_ran(call):
        return []
    digests = []
    is_cut = bool(CUT_MARK.search(call.input))
    for text in _texts(commands, _MAX_NESTING):
        digests += [whole_digest(text), opening_digest(text) if is_cut else None]
    return list(dict.fromkeys(filter(None, digests)))[:_MAX_TASKS]


def _texts(commands: list[Command], nesting: int) -> Iterator[str]:
    for command in commands:
        if command.words[0] in _TAKE_NO_TASK:
            continue
        if command.stdin:
            yield command.stdin
        for word in filter(_PROSE.search, command.words[1:]):
            yield word.partition("=")[2] if word.startswith("--") else word
            if nesting and ("'" in word or '"' in word):
                yield from _texts(commands_in(word, is_cut=True), nesting - 1)


def _never_ran(call: Call) -> bool:
    """A call that timed out did start its agent."""
    return call.succeeded is False and "timed out" not in call.output


def _letters(text: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFC", text))


def _digest(letters: str) -> str:
    return hashlib.sha256(letters.encode()).hexdigest()[:_DIGEST_CHARS]
