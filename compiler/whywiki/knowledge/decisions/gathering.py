"""Gathering the sentences in which one choice was asked for, reported and committed."""

from whywiki.knowledge.decisions.draft import SURE, UNSURE, Draft
from whywiki.knowledge.decisions.matter import (
    ALIKE,
    CHOOSING,
    EXPLICIT,
    JUDGING,
    RESTATED,
    WISHING,
    Matter,
    Remark,
    closeness,
)
from whywiki.knowledge.decisions.weighing import Weighed, argument_for, weigh
from whywiki.knowledge.decisions.withdrawals import conflict, is_overtaken
from whywiki.text.sentences import Sentence
from whywiki.text.words import telling

_WORTH_KEEPING = -7  # the score for a place in the review queue
_CROWDED = 3  # taken off for each better find in the episode, since most are one change's details
_MAX_CROWDING = 9
_REQUESTED = 0.28  # the closeness at which a wish is the one that a report answers
_MAX_DRAFTS = 40  # in an episode
_MAX_SENTENCES = 4  # of a choice
_MAX_RESTATEMENT_CHARS = 300
_DELIBERATE = (*EXPLICIT, *WISHING, *JUDGING, "keeping", "contrast", "reason", "rule", "replacing")
_RULES_BY_PLACE = {"prompt": "stance", "plan": "plan"}


def weighed_drafts(matter: Matter, stated: list[Draft]) -> list[Draft]:
    """Take the likeliest sentence with its restatements, then the likeliest of those left.

    A sentence that repeats one of the `stated` decisions is added to that one.
    """
    drafts: list[Draft] = []
    subjects = {
        draft: [telling(s.terms) for s in draft.choice[:_MAX_SENTENCES]] for draft in stated
    }
    taken = {sentence for draft in stated for sentence in draft.choice}
    for weighed in weigh(matter):
        if weighed.score < _WORTH_KEEPING or len(drafts) == _MAX_DRAFTS:
            break
        terms = telling(weighed.remark.sentence.terms)
        fits = {old: max(closeness(terms, own) for own in subjects[old]) for old in subjects}
        alike = [old for old in fits if fits[old] >= ALIKE]
        same = [old for old in alike if not conflict(old.core, weighed.remark.sentence)]
        same = same or [old for old in subjects if _is_told_again(old, weighed.remark)]
        if same:
            old = max(same, key=fits.__getitem__)
            _add_restatement(old, weighed.remark, fits[old])
        elif weighed.remark.sentence not in taken and _was_taken_up(weighed):
            said = _one_from_each_place(weighed, taken)
            said += _request_for(said, matter, taken)
            better = bool(stated) + sum(draft.score > UNSURE for draft in drafts)
            draft = _draft_of(said, weighed.score - _crowding(said, better))
            subjects[draft] = [telling(remark.sentence.terms) for remark in said[:2]]
            taken.update(draft.choice)
            taken.update(
                r.sentence for r in weighed.restatements if not conflict(draft.core, r.sentence)
            )
            if draft.score >= _WORTH_KEEPING:
                drafts.append(draft)
    return drafts


def _is_told_again(draft: Draft, remark: Remark) -> bool:
    """A commit only carries out the plan before it, and its prose tells of one change."""
    if remark.place != "commit" or remark.sentence.marker:
        return False
    if draft.choice[:1] == draft.exchange.plan[:1]:
        return draft.exchange.number <= remark.exchange.number
    return any(sentence in remark.passage and not sentence.marker for sentence in draft.choice)


def _crowding(said: list[Remark], better: int) -> int:
    """What the person asked for, and what names a whole commit or plan, is no mere detail."""
    if said[0].place == "prompt" or any(remark.is_headline for remark in said):
        better = min(better, 1)
    return min(_CROWDED * better, _MAX_CROWDING)


def _add_restatement(draft: Draft, remark: Remark, fit: float) -> None:
    sentence = remark.sentence
    if sentence.text != draft.seed:
        draft.other_seeds.append(sentence.text)
    is_new_turn = all(sentence.anchor != known.anchor for known in draft.choice)
    is_later = remark.exchange.number >= draft.exchange.number
    has_room = draft.score == SURE and len(draft.choice) < _MAX_SENTENCES - 1
    if has_room and fit >= RESTATED and is_new_turn and is_later:
        draft.choice.append(sentence)


def _was_taken_up(weighed: Weighed) -> bool:
    """Advice that led to no work, and a wish that the assistant objects to, settle nothing."""
    remark, sentence = weighed.remark, weighed.remark.sentence
    if remark.place == "prompt" and remark.exchange.opens_with("objection"):
        return False
    if remark.place == "prompt" and sentence.has("keeping", "resolve"):
        return True
    later = {other.exchange for other in weighed.restatements if other.order > remark.order}
    is_done = sentence.has("change", "keeping", "result")
    is_advice = sentence.has("recommendation", "wish", "hedge") and not is_done
    if remark.place == "closing" and is_advice:
        later.discard(remark.exchange)
    else:
        later.add(remark.exchange)
    return any(exchange.has_worked for exchange in later)


def _one_from_each_place(weighed: Weighed, taken: set[Sentence]) -> list[Remark]:
    """Return the weighed remark, then the plainest restatement from each other place."""
    said = {weighed.remark.place: weighed.remark}
    for remark in sorted(weighed.restatements, key=lambda r: (not r.is_headline, not _states(r))):
        sentence = remark.sentence
        is_errand = sentence.has("errand", "narration") and not sentence.has(*CHOOSING)
        is_usable = len(sentence.text) < _MAX_RESTATEMENT_CHARS and not sentence.has("question")
        is_task = remark.place == "prompt" and not sentence.has(*_DELIBERATE, "shaping", "change")
        if remark.place in said or sentence in taken or is_errand or is_task or not is_usable:
            continue
        is_opposed = conflict(weighed.remark.sentence, sentence)
        if not is_opposed and not is_overtaken(remark, weighed.remark):
            said[remark.place] = remark
    return list(said.values())[:_MAX_SENTENCES]


def _request_for(said: list[Remark], matter: Matter, taken: set[Sentence]) -> list[Remark]:
    """People ask in other words than the report uses, so a looser likeness will do here."""
    if any(remark.place in _RULES_BY_PLACE for remark in said):
        return []
    first = min(remark.order for remark in said)
    for remark in said:
        for other in matter.like(remark.sentence.terms, _REQUESTED):
            wish = other.sentence
            is_wish = wish.has(*WISHING) and not wish.has("question", "hedge", "errand")
            is_free = other.place == "prompt" and other.order < first and wish not in taken
            if is_wish and is_free and not conflict(remark.sentence, wish):
                return [other]
    return []


def _states(remark: Remark) -> bool:
    return remark.sentence.has(*CHOOSING, *WISHING) and not remark.sentence.text.endswith(":")


def _is_plan_title(remark: Remark) -> bool:
    return remark.place == "plan" and remark.is_headline


def _draft_of(said: list[Remark], score: int) -> Draft:
    """A request and its completion are one decision, which the person settled."""
    core = said[0]
    stating = [core, *(remark for remark in said if _states(remark) or _is_plan_title(remark))]
    first = min(stating, key=lambda remark: remark.order)
    is_asked = first.place in _RULES_BY_PLACE or first.exchange.opens_with("agreement")
    is_prompted = any(r.place in _RULES_BY_PLACE and r.exchange is first.exchange for r in said)
    choice = [remark.sentence for remark in dict.fromkeys([first, *said])]
    if (argument := argument_for(core)) and argument not in choice:
        choice.append(argument)
    is_attempt = all(remark.place == "work" for remark in said)  # no report or commit kept it
    is_choice = any(map(_is_deliberate, said)) and not (is_attempt or _is_chore(core))
    return Draft(
        first.exchange,
        choice,
        "person" if is_asked or is_prompted else "agent",
        score if is_choice else min(score, UNSURE),
        weighed=core.sentence,
        seed=first.sentence.text,
        other_seeds=[sentence.text for sentence in choice[1:]],
        rule=_RULES_BY_PLACE.get(first.place, "statement"),
    )


def _is_chore(remark: Remark) -> bool:
    sentence = remark.sentence
    if remark.place == "prompt":
        return sentence.has("tooling") or (sentence.has("errand") and not sentence.has("shaping"))
    if sentence.marker == "|" or sentence.is_under("findings_heading"):  # it only analyses
        return True
    is_tidying = sentence.has("housekeeping") and not sentence.has("contrast")
    return sentence.has("tooling") or (is_tidying and remark.place != "plan")


def _is_deliberate(remark: Remark) -> bool:
    """Work that was done with no reason, no alternative and no one's wish is only work."""
    following = remark.neighbour(1)
    is_explained = following is not None and following.has("reason")
    is_explained = is_explained or bool(argument_for(remark))
    return is_explained or remark.place == "plan" or remark.sentence.has(*_DELIBERATE)
