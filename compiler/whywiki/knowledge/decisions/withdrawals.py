"""Choices that were given up before their episode ended."""

from functools import lru_cache

from whywiki.knowledge.decisions.draft import SURE, Draft
from whywiki.knowledge.decisions.exchange import OPENING_SENTENCES
from whywiki.knowledge.decisions.matter import WISHING, Matter, Remark
from whywiki.knowledge.decisions.swaps import Turning, turning_of
from whywiki.text.sentences import Sentence

_MAX_NAME_TERMS = 5  # more words than this describe something, and do not name it
NAMED_SHARE = 0.6
_BARE_TERMS = 2  # "Revert that" has no more
_LATER_REMARKS = 400


def conflict(ours: Sentence, theirs: Sentence) -> bool:
    """Tell whether one of two like sentences gives up what the other takes."""
    return undoes(ours, theirs) or undoes(theirs, ours)


def is_withdrawn(draft: Draft, matter: Matter) -> bool:
    """Tell whether the person pushed back against a choice, or later work undid it.

    What the person firmly settled keeps its page, and a later choice supersedes it there.
    """
    said = matter.remarks_in(draft.choice)
    if not said or (draft.settled_by != "agent" and draft.score == SURE):
        return False
    last = max(said, key=lambda remark: remark.order)
    answer = last.exchange.following
    if answer and last.place != "prompt":
        is_whole_reply = last.place == "closing" and len(last.passage) <= OPENING_SENTENCES
        if any(_pushes_back(sentence, draft.core, is_whole_reply) for sentence in answer.opening):
            return not answer.opens_with("objection")
    return any(
        last.order < remark.order < last.order + _LATER_REMARKS
        and remark.passage is not last.passage
        and remark.exchange.has_worked
        and not remark.sentence.terms.isdisjoint(draft.core.terms)
        and undoes(remark.sentence, draft.core)
        for remark in matter.signed
    )


def is_overtaken(remark: Remark, choice: Remark) -> bool:
    """Tell whether an earlier remark speaks for the way that a choice went on to change."""
    if remark.exchange.number >= choice.exchange.number or remark.place == "prompt":
        return False
    if remark.sentence.has("keeping") and not choice.sentence.has("keeping"):
        return True
    if not remark.exchange.has_worked:
        return False
    given_up = (_turning(sentence.text).given_up for sentence in choice.exchange.opening)
    return any(terms & remark.sentence.terms for terms in given_up)


def _pushes_back(answer: Sentence, choice: Sentence, is_whole_reply: bool) -> bool:
    if answer.has("question") or (answer.has("yes") and not answer.has("no")):
        return False
    if undoes(answer, choice):
        return True
    chosen, wanted = _turning(choice.text), _turning(answer.text)
    passed_over = wanted.kept & chosen.given_up
    if passed_over and answer.has("insisting", "no", *WISHING):
        return len(passed_over) >= len(wanted.kept & chosen.kept)
    is_bare = is_whole_reply and len(wanted.terms) <= _BARE_TERMS
    return answer.has("undoing") and (is_bare or len(wanted.terms & chosen.kept) > 1)


def undoes(later: Sentence, choice: Sentence) -> bool:
    """Tell whether one sentence gives up what another takes."""
    if later.has("question", "hedge") or not later.has("change", "contrast", "undoing", "refusing"):
        return False
    new = _turning(later.text)
    if not new.swaps:
        return False
    old = _turning(choice.text)
    if new.given_up & old.given_up or len(new.kept & old.kept) > len(new.kept) / 2:
        return False  # it tells of the same choice
    for swap in (swap for swap in new.swaps if not (swap.new and swap.new <= old.kept)):
        # One word that is merely removed may be any detail of the choice.
        is_pointed = swap.new or len(swap.old) > 1 or later.has("undoing", "refusing")
        is_name = len(swap.old) <= _MAX_NAME_TERMS
        if is_pointed and is_name and len(swap.old & old.kept) > NAMED_SHARE * len(swap.old):
            return True
    return False


@lru_cache(512)
def _turning(sentence: str) -> Turning:
    return turning_of([sentence])
