"""What a rewind took back. Claude Code only starts a new branch, and keeps the old in the file."""

from typing import Literal, NamedTuple

# A prompt is what a person typed. Filler is what surrounds one: reminders, hooks and timings.
Part = Literal["prompt", "work", "filler"]


class _Line(NamedTuple):
    point: str  # the last line up to this one that is no filler
    prompt: str | None  # the last prompt up to this one


class _Prompt(NamedTuple):
    point: str  # where in the conversation it was typed
    before: str | None  # the prompt that it follows
    can_replace: bool


class Branches:
    """A prompt is taken back when a later one is typed at the same point.

    Other forks prove nothing: parallel tool calls, retries and compaction make them too.
    """

    def __init__(self) -> None:
        self._lines: dict[str, _Line] = {}
        self._prompts: dict[str, _Prompt] = {}
        self._answered: set[str | None] = set()
        self._roots: set[str] = set()

    def add(self, uuid: str, parent: str | None, root: str, part: Part, can_restart: bool) -> None:
        """Add a line. `root` names the start of its conversation.

        `can_restart` is false for a prompt that may open a file anew without any rewind.
        """
        if uuid in self._lines:
            return
        self._roots.add(root)
        above = self._lines.get(parent or root) or _Line(parent or root, None)
        if part == "prompt":
            can_replace = can_restart or above.point != root
            self._prompts[uuid] = _Prompt(above.point, above.prompt, can_replace)
            self._lines[uuid] = _Line(uuid, uuid)
        elif part == "work":
            self._answered.add(above.prompt)
            self._lines[uuid] = _Line(uuid, above.prompt)
        else:
            self._lines[uuid] = above

    def taken_back(self) -> list[str]:
        """Return the lines of every branch that was left for good."""
        order = {uuid: number for number, uuid in enumerate(self._prompts)}
        last_typed = dict(order)  # in each prompt's branch
        for uuid, prompt in reversed(self._prompts.items()):
            if prompt.before:
                last_typed[prompt.before] = max(last_typed[prompt.before], last_typed[uuid])
        newest = {p.point: order[uuid] for uuid, p in self._prompts.items() if p.can_replace}

        gone: set[str] = set()
        for uuid, prompt in self._prompts.items():
            # Two terminals may go on with one session, and then both branches stand.
            is_replaced = newest.get(prompt.point, -1) > last_typed[uuid]
            # In a log that links no lines, every prompt stands at the start.
            is_linked = prompt.point not in self._roots or uuid in self._answered
            if prompt.before in gone or (is_replaced and is_linked):
                gone.add(uuid)
        return [uuid for uuid, line in self._lines.items() if line.prompt in gone]
