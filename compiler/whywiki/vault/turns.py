"""Splitting a note's body into turns, in the `## Q1` layout and the `### User 1` layout."""

import re
import sys
from typing import NamedTuple

from whywiki.model import Role, Turn
from whywiki.text.code import fences

ANCHOR_LETTERS: dict[Role, str] = {"user": "q", "assistant": "a", "tool": "t", "system": "s"}
DETAIL_SEPARATOR = " · "
# The label of a turn that was taken back, by who said it. Such a turn is read as `system`.
REWOUND_LABELS = {"user": "Rewound user turn", "assistant": "Rewound assistant turn"}
REWOUND_ROLES: dict[str, Role] = {
    "Rewound user turn": "user",
    "Rewound assistant turn": "assistant",
}

_ROLES: dict[str, Role] = {
    **{role: role for role in ANCHOR_LETTERS},
    "q": "user",
    "a": "assistant",
}
_OLD_HEADING = re.compile(r"\n## ([QAqa])(\d{1,6})()[ \t]*(?=\n|\Z)")
_NEW_HEADING = re.compile(
    r"\n### ((?i:User|Assistant|Tool|System)) (\d{1,6})((?: · [^\n]*)?)[ \t]*(?=\n|\Z)"
)
_TRANSCRIPT = re.compile(r"\n## Transcript[ \t]*(?=\n|\Z)")
_LOOK_ALIKE = re.compile(
    r"\\*(?:### (?i:User|Assistant|Tool|System) \d"
    r"|## (?:Transcript|Summary|Decisions|Next Actions)[ \t]*$)"
)
# A backslash that opens a line. `re` finds a leading character far faster than a leading `^`.
_ESCAPED = re.compile(rf"\\(?<![^\n]\\)(?={_LOOK_ALIKE.pattern})", re.M)
_ANCHOR = re.compile(r"\{#([qats]\d[\d.-]{0,20})\}")  # in an export, where it is not the number
_TIME = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d\S*")


class _Heading(NamedTuple):
    role: Role
    number: int
    details: str
    start: int
    end: int


class Body(NamedTuple):
    preface: str
    turns: list[Turn]


def split_turns(body: str, *, is_session: bool) -> Body:
    """Split `body`. Unless it is known to be a session, `## Q1` alone may just mean a quarter."""
    text = "\n" + body
    old, new = _headings(_OLD_HEADING, text), _headings(_NEW_HEADING, text)
    marker = _TRANSCRIPT.search(text) if new else None
    if marker and not (old and old[0].start < marker.start() and _has_both_sides(old)):
        new = [heading for heading in new if heading.start > marker.start()]
    elif old and (not new or old[0].start < new[0].start):
        new = []
    real = _real_headings(new or old, text, look_alikes_escaped=bool(new))
    if not real or not (
        is_session
        or ((marker or _has_both_sides(real)) and not _Fences(text, 0).holds(real[0].start))
    ):
        return Body(body, [])
    turns = []
    for heading, end in zip(real, [h.start for h in real[1:]] + [len(text)], strict=True):
        message = text[heading.end : end].strip("\n").rstrip()
        if new:
            message = unescaped(message)
        turns.append(_turn(heading, message))
    return Body(_TRANSCRIPT.sub("", text[: real[0].start]), turns)


def needs_escape(line: str) -> bool:
    """Tell whether a line of a message could pass for a heading of the transcript."""
    return bool(_LOOK_ALIKE.match(line))


def unescaped(message: str) -> str:
    """Remove the backslash from each line that could pass for a heading."""
    return _ESCAPED.sub("", message) if "\\" in message else message


def _headings(pattern: re.Pattern[str], text: str) -> list[_Heading]:
    return [
        _Heading(_ROLES[found[1].lower()], int(found[2]), found[3], *found.span())
        for found in pattern.finditer(text)
    ]


def _has_both_sides(headings: list[_Heading]) -> bool:
    return {"user", "assistant"} <= {heading.role for heading in headings}


class _Fences:
    """The fenced blocks from where a message starts, found only as far as they are asked about."""

    def __init__(self, text: str, start: int) -> None:
        self._spans, self._span = fences(text, start), (0, 0)

    def holds(self, position: int) -> bool:
        while self._span[1] <= position:
            self._span = next(self._spans, (sys.maxsize, sys.maxsize))
        return self._span[0] <= position


def _count_up(headings: list[_Heading]) -> bool:
    """Tell whether each side is numbered 1, 2, 3, as in nearly every note."""
    counts = dict.fromkeys(ANCHOR_LETTERS, 0)
    for heading in headings:
        counts[heading.role] += 1
        if heading.number != counts[heading.role]:
            return False
    return True


def _are_all_recorded(headings: list[_Heading]) -> bool:
    """Tell whether an import wrote each one. A turn that it added late has a high number."""
    names = {(heading.role, heading.number) for heading in headings}
    return len(names) == len(headings) and all(_TIME.search(h.details) for h in headings)


def _real_headings(
    candidates: list[_Heading], text: str, *, look_alikes_escaped: bool
) -> list[_Heading]:
    """Keep the headings that carry the next number: messages hold look-alikes."""
    if _count_up(candidates) or _are_all_recorded(candidates):
        return candidates
    last_seen = {(heading.role, heading.number): heading.start for heading in candidates}
    expected = dict.fromkeys(ANCHOR_LETTERS, 1)
    real: list[_Heading] = []
    quoted: set[tuple[Role, int]] = set()  # look-alikes met within the current message
    fenced = _Fences(text, 0)

    def comes_after(role: Role, heading: _Heading) -> bool:
        return last_seen.get((role, expected[role]), -1) > heading.start

    for heading, following in zip(candidates, [*candidates[1:], None], strict=False):
        role, number = heading.role, heading.number
        if number == expected[role]:
            is_real = not comes_after(role, heading) or not (
                (role, number - 1) in quoted or fenced.holds(heading.start)
            )
        elif number < expected[role] or comes_after(role, heading):
            is_real = False
        elif look_alikes_escaped:
            is_real = True
        else:  # Someone deleted an exchange, if both sides go on from the higher number.
            is_real = not any(comes_after(other, heading) for other in expected) and (
                (following is not None and following.role != role)
                or (bool(real) and real[-1].number == number)
            )
        if is_real:
            real.append(heading)
            expected[role] = number + 1
            quoted.clear()
            fenced = _Fences(text, heading.end)
        else:
            quoted.add((role, number))
    return real


def _turn(heading: _Heading, text: str) -> Turn:
    turn = Turn(heading.role, text, f"{ANCHOR_LETTERS[heading.role]}{heading.number}")
    for detail in heading.details.rstrip().split(DETAIL_SEPARATOR)[1:]:
        if _TIME.fullmatch(detail):
            turn.time = detail
        elif anchor := _ANCHOR.fullmatch(detail):
            turn.anchor = anchor[1]
        else:
            turn.label = detail
    if turn.label in REWOUND_ROLES:
        turn.role = "system"
    return turn
