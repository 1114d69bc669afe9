"""Cutting a transcript where a prompt takes up a new matter.

A cut depends only on the prompt and on what came before it, so it lasts as the session grows.
"""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from whywiki.knowledge.episodes import wording
from whywiki.model import Turn
from whywiki.text.code import blank_fences
from whywiki.text.words import terms_of
from whywiki.vault.speech.injected import is_command

_ROUTINE_TERMS = terms_of(wording.ROUTINE)
_NOT_THE_REQUEST = re.compile(r"^>.*|\[image\]|\A/[\w:.-]+", re.M)
_PROMPT_CHARS = 600  # a long prompt names its matter at the start
_REMEMBERED_CHARS = 6000  # of each turn that a prompt may refer to
_MIN_TERMS = 2
_LONG_PAUSE = timedelta(hours=8)
# A prompt starts a new episode if less than this share of its terms is known from the last one.
_KNOWN_IN_DISCUSSION, _KNOWN_AFTER_EDITS, _KNOWN_AFTER_DELIVERY = 0.2, 0.5, 0.8


def matter_of(prompt: str) -> frozenset[str]:
    """Return the terms with which a prompt names a matter. "Yes" and "commit it" have none."""
    if is_command(prompt):
        return frozenset()
    words = _NOT_THE_REQUEST.sub("", blank_fences(prompt[: 4 * _PROMPT_CHARS])).strip()
    terms = terms_of(words[:_PROMPT_CHARS]) - _ROUTINE_TERMS
    return terms if len(terms) >= _MIN_TERMS else frozenset()


def is_prompt(turn: Turn) -> bool:
    """Tell a typed prompt from a dialog's answer or pasted material, which bear a label."""
    return turn.role == "user" and not turn.label


class _Stretch:
    """The turns of the episode in hand, and how far it has come."""

    def __init__(self) -> None:
        self.turns: list[Turn] = []
        self._has_matter = self._has_edits = self._is_delivered = self._is_cleared = False
        self._prompts: list[str] = []
        self._last_reply = ""

    def add(self, turn: Turn) -> None:
        self.turns.append(turn)
        if is_prompt(turn):
            self._has_matter = self._has_matter or bool(matter_of(turn.text))
            self._is_cleared = turn.text.strip() in ("/clear", "/new")
            self._prompts = [*self._prompts[:1], turn.text[:_REMEMBERED_CHARS]]
        elif turn.role == "assistant":
            self._last_reply = turn.text[:_REMEMBERED_CHARS]
        elif facts := turn.facts:
            self._has_edits = self._has_edits or bool(facts.files)
            if facts.commits or facts.pull_requests:
                self._is_delivered = True
            elif facts.files:
                self._is_delivered = False

    def ends_before(self, prompt: Turn) -> bool:
        has_begun = self._has_edits or self._is_delivered or (self._has_matter and self._last_reply)
        if not has_begun:
            return False
        if self._is_cleared:
            return True
        if wording.CHANGES_SUBJECT.match(prompt.text[:_PROMPT_CHARS]):
            return bool(matter_of(prompt.text))
        is_closed = self._is_delivered or _pause(self.turns[-1], prompt) > _LONG_PAUSE
        if not is_closed and (prompt.text.startswith(">") or self._is_answered_by(prompt)):
            return False
        terms = matter_of(prompt.text)
        if not terms:
            return False
        said = "\n".join([*self._prompts, self._last_reply]).lower()
        known = sum(term in said for term in terms) / len(terms)
        if is_closed:
            return known < _KNOWN_AFTER_DELIVERY
        return known < (_KNOWN_AFTER_EDITS if self._has_edits else _KNOWN_IN_DISCUSSION)

    def _is_answered_by(self, prompt: Turn) -> bool:
        return bool(wording.CARRIES_ON.match(prompt.text[:_PROMPT_CHARS]))


def stretches_of(turns: Iterable[Turn]) -> list[list[Turn]]:
    """Divide a transcript's turns, all of them, into the turns of each episode."""
    stretches = [_Stretch()]
    for turn in turns:
        if is_prompt(turn) and stretches[-1].ends_before(turn):
            stretches.append(_Stretch())
        stretches[-1].add(turn)
    return [stretch.turns for stretch in stretches if stretch.turns]


def _pause(earlier: Turn, later: Turn) -> timedelta:
    try:
        return datetime.fromisoformat(later.time or "") - datetime.fromisoformat(earlier.time or "")
    except (ValueError, TypeError):  # a time is missing, or only one has an offset
        return timedelta()
