"""Cutting a transcript where a prompt takes up a new matter.

Whether a prompt may begin an episode depends only on what came before it. It does begin one as
soon as its stretch has something to be called by. Neither can be undone by a later turn, so a cut
lasts as the session grows. A prompt that named nothing new may also turn out to have begun one,
when a plan or a commit on another matter comes of it. That only adds a cut after all the others.
"""

import re
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from functools import lru_cache

from whywiki.knowledge.episodes.commits import is_fix, is_other_matter, is_routine, is_supporting
from whywiki.knowledge.episodes.headlines import (
    CACHED,
    REPORTS_WORK,
    WORD_FLAGS,
    bare_words,
    headlines_of,
    is_chore,
    matter_terms,
)
from whywiki.knowledge.episodes.plans import PLAN, is_revision, plan_title
from whywiki.model import Commit, Facts, Turn
from whywiki.text.code import blank_fences
from whywiki.text.cues import Cue
from whywiki.text.words import root
from whywiki.vault.speech.injected import is_command, without_injected

_NOT_THE_REQUEST = re.compile(r"^>.*|\[image\]|\A/[\w:.-]+", re.M)
_THANKS = Cue("episodes.thanks", r"\A(?:{}[\s,.!、。！]*)+", whole_words=True, flags=WORD_FLAGS)
_CARRIES_ON = Cue("episodes.carries_on", whole_words=True, flags=WORD_FLAGS)
_MOVES_ON = Cue("episodes.moves_on", whole_words=True)
_CHANGES_SUBJECT = Cue("episodes.changes_subject", whole_words=True)

_PROMPT_CHARS = 600  # a long prompt names its matter at the start
_REPORT_CHARS = 200  # and a reply reports its work there
_LEADING_SENTENCES = 3
_REMEMBERED_CHARS = 6000  # of each turn that a prompt may refer to
_REMEMBERED_COMMITS = 20
_MIN_TERMS_OF_NEW_MATTER = 3
_LONG_PAUSE = timedelta(hours=8)
# A prompt takes up a new matter if less than this share of its terms is known from the last one.
_KNOWN_IN_DISCUSSION, _KNOWN_AFTER_WORK, _KNOWN_AFTER_DELIVERY = 0.2, 0.4, 0.8


@lru_cache(CACHED)
def matter_of(prompt: str) -> frozenset[str]:
    """Return the terms with which a prompt names a matter. "Yes" and "commit it" have none."""
    if is_command(prompt):
        return frozenset()
    words = _NOT_THE_REQUEST.sub("", blank_fences(prompt[: 4 * _PROMPT_CHARS])).strip()
    return matter_terms(words[:_PROMPT_CHARS])


def is_prompt(turn: Turn) -> bool:
    """Tell a typed prompt from a dialog's answer or pasted material, which bear a label."""
    return turn.role == "user" and not turn.label


def as_exported(turn: Turn) -> Turn:
    """Return a prompt without injected blocks, so that a vault and its export are cut alike."""
    if turn.role != "user" or "</" not in turn.text:
        return turn
    return Turn(turn.role, without_injected(turn.text) or "…", turn.anchor, turn.time, turn.label)


def reports_work(reply: Turn) -> bool:
    """Tell whether a reply opens by reporting work. A `## Q1` note has no other sign of it."""
    return _is_report(reply.text[:_REPORT_CHARS])


@lru_cache(4 * CACHED)  # episodes, pages and the search index each ask about every reply
def _is_report(opening: str) -> bool:
    return bool(REPORTS_WORK.search(opening.lstrip("*# \n").partition("\n\n")[0]))


def _states_matter(prompt: Turn) -> bool:
    """Whether a prompt opens with an order or a question that a stranger would understand."""
    return any(
        headline.mood != "statement"
        and len(matter_terms(headline.words)) >= _MIN_TERMS_OF_NEW_MATTER
        for headline in headlines_of(prompt, _LEADING_SENTENCES)
    )


class _Stretch:
    """The turns from one possible cut to the next, and how far their matter has come."""

    def __init__(self, *, stands: bool) -> None:
        self.turns: list[Turn] = []
        self.stands = stands  # as an episode, and does not continue the one before
        self._has_matter = self._has_work = self._is_delivered = self._is_cleared = False
        self._has_calls = False
        self._prompts: list[str] = []
        self._plan: str | None = None
        self._last_reply: Turn | None = None
        self._commits: list[Commit] = []
        self._since_work: list[int] = []  # the places of the prompts after the last work
        self._since_commit: int | None = None  # that of the prompt before the next edits

    def add(self, turn: Turn, said: Turn) -> None:
        self.turns.append(turn)
        if plan := plan_title(said):
            self._plan, self.stands = plan, True
        if is_prompt(said):
            self._add_prompt(said)
            self._since_work.append(len(self.turns) - 1)
        elif turn.role == "assistant":
            self._last_reply = turn
        elif facts := turn.facts:
            self._has_calls = True
            self.stands = self.stands or not all(map(is_routine, facts.commits))
            if facts.commits or facts.pull_requests or facts.files:
                self._add_work(facts)

    def _add_work(self, facts: Facts) -> None:
        if facts.commits or facts.pull_requests:
            self._since_commit = None
        elif self._is_delivered:
            self._since_commit = self._asking_place()
        self._has_work, self._since_work = True, []
        self._is_delivered = bool(facts.commits or facts.pull_requests)
        self._commits += [commit for commit in facts.commits if not is_routine(commit)]

    def _asking_place(self) -> int | None:
        """Of the prompts after the last work, the first that names a matter, or else the last."""
        naming = (place for place in self._since_work if matter_of(self.turns[place].text))
        return next(naming, self._since_work[-1] if self._since_work else None)

    def start_of_other_matter(self, turn: Turn) -> int | None:
        """If this plan or commit shows that the work had moved on, return where it did."""
        if turn.label == PLAN and self._has_work:
            plan = plan_title(turn)
            return self._asking_place() if plan and not is_revision(plan, self._plan) else None
        if not (turn.facts and self._commits) or self._plan:  # a plan's steps are one matter
            return None
        for commit in turn.facts.commits[:1]:
            follows_up = is_routine(commit) or is_supporting(commit) or is_fix(commit)
            if not (follows_up or commit.is_amend):
                is_new = is_other_matter(commit, self._commits[-_REMEMBERED_COMMITS:])
                return self._since_commit if is_new else None
        return None

    def _add_prompt(self, prompt: Turn) -> None:
        if matter_of(prompt.text):
            self._has_matter, self._is_cleared = True, False
            self._prompts = [*self._prompts[:1], *self._prompts[1:][-1:], prompt.text]
            self.stands = self.stands or _states_matter(prompt)
        elif prompt.text.strip() in ("/clear", "/new"):
            self._is_cleared = True

    def next_from(self, prompt: Turn) -> "_Stretch | None":
        """Return a new stretch if this prompt may begin one."""
        if not (self._has_work or (self._has_matter and self._last_reply)):
            return None
        if not (terms := matter_of(prompt.text)):
            return None
        if plan := plan_title(prompt):
            return None if plan == self._plan else _Stretch(stands=True)
        opening = _THANKS.sub("", prompt.text[:_PROMPT_CHARS])
        if self._is_cleared or _CHANGES_SUBJECT.match(opening):
            return _Stretch(stands=True)
        is_closed = self._is_delivered or _pause(self.turns[-1], prompt) > _LONG_PAUSE
        if is_closed or _MOVES_ON.match(opening):
            is_new = self._known_share(terms, _KNOWN_AFTER_DELIVERY) < _KNOWN_AFTER_DELIVERY
            is_new = is_new and not is_chore(bare_words(opening.partition("\n")[0]))
        elif opening.startswith(">") or _CARRIES_ON.match(opening):
            is_new = False
        else:
            is_new = self._is_little_known(terms) and _states_matter(prompt)
        return _Stretch(stands=False) if is_new else None

    def _is_little_known(self, terms: frozenset[str]) -> bool:
        share = self._known_share(terms, _KNOWN_AFTER_WORK)
        if share < _KNOWN_IN_DISCUSSION or share >= _KNOWN_AFTER_WORK:
            return share < _KNOWN_IN_DISCUSSION
        reply = None if self._has_calls else self._last_reply
        return self._has_work or bool(reply and reports_work(reply))

    def _known_share(self, terms: frozenset[str], enough: float) -> float:
        """Return the share of the terms that were said before, counting no further than needed."""
        texts = [*self._prompts, self._last_reply.text if self._last_reply else ""]
        # Only ASCII has cases here, and bytes are lowered far faster.
        said = b"\n".join([text[:_REMEMBERED_CHARS].encode() for text in texts]).lower()
        known = 0
        for term in terms:
            if _root_bytes(term) in said:
                known += 1
                if known / len(terms) >= enough:
                    break
        return known / len(terms)


@lru_cache(1 << 14)
def _root_bytes(term: str) -> bytes:
    return root(term).encode()


def stretches_of(turns: Iterable[Turn]) -> Iterator[list[Turn]]:
    """Yield the turns of each episode of a transcript, reading no further than that takes."""
    episode: list[Turn] = []
    stretch = _Stretch(stands=True)
    for turn in turns:
        said = as_exported(turn)
        if is_prompt(said) and (following := stretch.next_from(said)):
            episode += stretch.turns
            stretch = following
        elif place := stretch.start_of_other_matter(turn):
            episode += stretch.turns[:place]
            moved, stretch = stretch.turns[place:], _Stretch(stands=True)
            for earlier in moved:
                stretch.add(earlier, as_exported(earlier))
        stretch.add(turn, said)
        if stretch.stands and episode:
            yield episode
            episode = []
    if last := episode + stretch.turns:
        yield last


def _pause(earlier: Turn, later: Turn) -> timedelta:
    try:
        return datetime.fromisoformat(later.time or "") - datetime.fromisoformat(earlier.time or "")
    except (ValueError, TypeError):  # a time is missing, or only one has an offset
        return timedelta()
