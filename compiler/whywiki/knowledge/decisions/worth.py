"""How much a choice matters: whether it is only work, a detail, or shapes its project."""

from whywiki.knowledge.decisions.clauses import without_code
from whywiki.knowledge.decisions.draft import SURE, Draft
from whywiki.knowledge.decisions.matter import (
    EXPLICIT,
    JUDGING,
    Matter,
)
from whywiki.knowledge.decisions.model import Weight
from whywiki.knowledge.episodes.headlines import WORD_FLAGS
from whywiki.text.cues import Cue
from whywiki.text.sentences import Sentence

_CHORE = Cue("titles.chore", whole_words=True, flags=WORD_FLAGS)
_MAJOR_SIGNS = 2


def is_routine(draft: Draft, matter: Matter, title: str, is_explained: bool) -> bool:
    """Tidying up is only work, and so is what the assistant did unasked with no word on why."""
    if draft.score == SURE:
        return False
    if _CHORE.search(title):
        return True
    if draft.settled_by != "agent":
        return False
    is_argued = is_explained or any(s.has("contrast", "reason", *JUDGING) for s in draft.choice)
    is_committed = any(remark.is_headline for remark in matter.remarks_in(draft.choice))
    is_tidying = draft.core.part(without_code(title)).has("housekeeping")
    return is_tidying or not (is_argued or is_committed)


def weight_of(draft: Draft, matter: Matter, title: str, reasons: list[Sentence]) -> Weight:
    """What shapes a project is argued for, lays down a rule, or names a whole piece of work."""
    signs = [
        draft.settled_by != "agent" and draft.rule != "dialog",  # a tick takes no trouble
        draft.exchange.setting != "work",  # someone went out of their way to tell it
        any(sentence.has("reason", "drawback") for sentence in reasons),
        any(sentence.has("contrast", "keeping", *JUDGING) for sentence in draft.choice),
        any(sentence.has("rule") for sentence in draft.choice),
        any(remark.is_headline for remark in matter.remarks_in(draft.choice)),
        len(draft.choice) > 2,
    ]
    is_housekeeping = draft.core.part(title).has("housekeeping", "tooling")
    return "major" if sum(signs) - is_housekeeping >= _MAJOR_SIGNS else "minor"


def is_commentary(draft: Draft, matter: Matter) -> bool:
    """Codex announces every step with a reason, so there a choice counts once it is made."""
    if draft.rule != "statement" or any(s.has(*EXPLICIT) for s in draft.choice):
        return False
    said = [remark for remark in matter.remarks_in(draft.choice) if remark.place != "prompt"]
    return all(remark.place == "work" or remark.sentence.has("intent") for remark in said)
