"""Choices that may not have stood, and so wait for a person's review."""

from whywiki.knowledge.decisions.dialogs import without_question
from whywiki.knowledge.decisions.draft import SURE, Draft
from whywiki.knowledge.decisions.matter import ALIKE, Matter
from whywiki.knowledge.decisions.swaps import names_in
from whywiki.knowledge.decisions.withdrawals import NAMED_SHARE
from whywiki.text.cues import Cue
from whywiki.text.sentences import all_terms
from whywiki.text.words import telling

_SOON, _LATER_ANSWERS = 2, 20  # exchanges
_PUTS_OFF = Cue("replacing.puts_off", whole_words=True)
_LEAVES_OUT = Cue("replacing.leaves_out", whole_words=True)


def is_in_doubt(draft: Draft, matter: Matter) -> bool:
    """Tell whether what followed a choice leaves it unclear that it still stands."""
    if draft.rule == "dialog":
        return _is_left_out(draft) or _is_put_off(draft, matter)
    if draft.rule == "section" and draft.settled_by == "agent":
        return _is_questioned_proposal(draft)
    return _is_disputed(draft, matter)


def _is_left_out(draft: Draft) -> bool:
    """A later answer may drop the very thing that this one's question was about."""
    asked = names_in(draft.question.text) if draft.question else frozenset()
    for later in draft.exchange.later(_LATER_ANSWERS):
        answer = without_question(later.prompt.text) if later.prompt.label == "Answer" else ""
        if _LEAVES_OUT.search(answer):
            dropped = names_in(_LEAVES_OUT.sub(" ", answer))
            if dropped and dropped <= asked:
                return True
    return False


def _is_put_off(draft: Draft, matter: Matter) -> bool:
    """The agent may report that it left the picked option for another time."""
    answer = without_question(draft.choice[0].text)
    picked = names_in(answer)
    if len(picked) < 2 or _PUTS_OFF.search(answer) or _LEAVES_OUT.search(answer):
        return False
    for remark in matter.like(picked, ALIKE):
        is_report = remark.place in ("closing", "commit")
        is_later = remark.exchange.number >= draft.exchange.number
        is_named = len(picked & remark.sentence.terms) > NAMED_SHARE * len(picked)
        if is_report and is_later and is_named and _PUTS_OFF.search(remark.sentence.text):
            return True
    return False


def _is_questioned_proposal(draft: Draft) -> bool:
    """Before any work, a list headed "Decisions" only proposes them."""
    answer = draft.exchange.following
    if draft.exchange.has_worked or not answer:
        return False
    doubts = [sentence for sentence in answer.opening if sentence.has("question", "no", "contrast")]
    return bool(telling(all_terms(doubts)) & draft.terms)


def _is_disputed(draft: Draft, matter: Matter) -> bool:
    """Tell whether the person soon objected on a choice's subject, and had it worked on again."""
    core = matter.remark_of.get(draft.core)
    if draft.score == SURE or not core:
        return False
    for answer in core.exchange.later(_SOON):
        opening = answer.opening
        is_its_request = any(sentence in draft.choice for sentence in answer.asked)
        if answer.has_worked and not answer.prompt.label and not is_its_request:
            objections = [s for s in opening if s.has("no", "contrast", "refusing", "undoing")]
            if objections and len(telling(all_terms(opening)) & draft.terms) > 1:
                return True
    return False
