"""How likely a sentence is to state a decision, judged by what its episode did with it.

A choice that matters is asked for, carried out, reported and committed, so it is said several times
in several places. That counts for more than its wording. `weights.py` says how much.
"""

from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

from whywiki.knowledge.decisions.matter import (
    CHOOSING,
    EXPLICIT,
    JUDGING,
    STRONG_SIGNS,
    WISHING,
    Matter,
    Remark,
)
from whywiki.knowledge.decisions.swaps import turning_of
from whywiki.knowledge.decisions.weights import WEIGHTS
from whywiki.knowledge.episodes.commits import is_routine, is_supporting
from whywiki.model import Commit
from whywiki.text.fitting import width
from whywiki.text.sentences import Sentence, heading_cues
from whywiki.text.words import is_in_japanese

_OWN_CUES = frozenset(
    {"keeping", "contrast", "reason", "rule", "shaping", "finding", "intent", "tooling"}
)
_HEADINGS = frozenset({"approach_heading", "checks_heading", "context_heading"})
_MIN_TERMS, _MAX_CHARS = 2, 400
_SHORT_WIDTH, _LONG_WIDTH, _VERY_LONG_WIDTH = 45, 100, 180
_FEW_SENTENCES, _MANY_SENTENCES = 8, 60
_MAX_CODE_SHARE = 0.35
_CLOSEST = 4
_ARGUED_WITHIN = 6  # sentences of a commit's message
_PLAIN_CHOICE = 0  # the least score for one
_DOUBTS = ("chore", "errand", "tooling", "hedge", "row", "lead_in", "long_exchange")


class Weighed(NamedTuple):
    score: int
    remark: Remark
    restatements: list[Remark]
    features: set[str]


def weigh(matter: Matter) -> list[Weighed]:
    """Weigh each sentence that may state a choice, and return the likeliest first."""
    weighed = []
    for remark in _candidates(matter):
        restatements = matter.restatements(remark)
        features = _of_wording(remark) | _of_place(remark) | _of_echoes(remark, restatements)
        score = sum(WEIGHTS.get(name, 0) for name in features)
        if _is_plain_choice(remark, features):
            score = max(score, _PLAIN_CHOICE)
        weighed.append(Weighed(score, remark, restatements, features))
    return sorted(weighed, key=lambda each: -each.score)


def _is_plain_choice(remark: Remark, features: set[str]) -> bool:
    """A deed told with its reason, or a correction that was carried out, needs no other sign."""
    if argument_for(remark) or _swaps(remark):
        return True
    if "work_done" not in features or not features.isdisjoint(_DOUBTS):
        return False
    if remark.place == "prompt":
        return features >= {"wishes", "answers_reply", "restated", "brief_exchange"}
    is_deed = "chooses" in features or "contrast" in features
    return remark.place == "closing" and is_deed and "reason" in features


def _candidates(matter: Matter) -> Iterator[Remark]:
    planned = [r for r in matter.remarks if r.place == "plan" and _stands_out(r)]
    subjects = [r for r in matter.remarks if r.place == "commit" and r.is_headline]
    argued = [r for r in subjects if r.sentence.has("change") or argument_for(r)]
    for remark in dict.fromkeys([*filter(_may_choose, matter.signed), *planned, *argued]):
        sentence = remark.sentence
        if remark.exchange.setting != "work" or len(sentence.text) > _MAX_CHARS:
            continue
        is_open = sentence.has("question", "undecided") or sentence.is_under("rejected_heading")
        if not is_open and len(sentence.terms) >= _MIN_TERMS:
            yield remark


def argument_for(remark: Remark) -> Sentence | None:
    """For a commit's subject, return the prose in its body that says why it was done that way."""
    if remark.place != "commit" or remark.position:
        return None
    prose = takewhile(lambda sentence: not sentence.marker, remark.passage[1:_ARGUED_WITHIN])
    argument = next((sentence for sentence in prose if sentence.has("reason", "contrast")), None)
    return argument if argument and not _is_upkeep(remark) else None


def _swaps(remark: Remark) -> bool:
    """A subject such as "Replace polling with webhooks" names both options."""
    if remark.place != "commit" or remark.position or not remark.sentence.has("change"):
        return False
    swaps = turning_of([remark.sentence.text]).swaps
    return any(swap.new for swap in swaps) and not _is_upkeep(remark)


def _is_upkeep(subject: Remark) -> bool:
    commit = Commit(subject.sentence.text)
    return is_routine(commit) or is_supporting(commit)


def _stands_out(planned: Remark) -> bool:
    sentence = planned.sentence
    is_framing = sentence.is_under("approach_heading") or sentence.is_under("context_heading")
    return planned.is_headline or is_framing or "**" in sentence.text


def _may_choose(remark: Remark) -> bool:
    if remark.place == "work" or remark.is_in_joined_reply:
        return remark.sentence.has(*STRONG_SIGNS)
    if remark.place == "prompt" and remark.sentence.has("drawback"):
        return remark.sentence.has(*STRONG_SIGNS, "shaping")  # or else it only states the problem
    return remark.sentence.has(*STRONG_SIGNS, *WISHING, "reason", "shaping")


def _of_wording(remark: Remark) -> set[str]:
    sentence = remark.sentence
    text, size = sentence.text, width(sentence.text)
    is_explained = sentence.has("reason", "contrast") or _has(remark.neighbour(1), "reason")
    return {*sentence.cues & _OWN_CUES} | _holding(
        any=True,
        chooses=sentence.has(*CHOOSING),
        chooses_and_explains=sentence.has(*CHOOSING) and is_explained,
        outright=sentence.has(*EXPLICIT),
        judges=sentence.has(*JUDGING),
        wishes=sentence.has(*WISHING) and remark.place == "prompt",
        hedge=sentence.has("hedge") and not sentence.has("reason"),
        errand=sentence.has("errand", "narration"),
        chore=sentence.has("housekeeping", "routine", "delivery"),
        after_problem=_has(remark.neighbour(-1), "reason", "drawback"),
        short=size < _SHORT_WIDTH,
        long=size > _LONG_WIDTH,
        very_long=size > _VERY_LONG_WIDTH,
        japanese=is_in_japanese(text),
        bold="**" in text,
        row=sentence.marker == "|",
        lead_in=text.rstrip("*").endswith((":", "：")),
        mostly_code=sum(map(len, text.split("`")[1::2])) > _MAX_CODE_SHARE * len(text),
    )


def _of_place(remark: Remark) -> set[str]:
    exchange = remark.exchange
    is_reply = remark.place in ("work", "closing")
    headings = heading_cues(remark.sentence.heading) & _HEADINGS
    place = "closing" if remark.place == "commit" else remark.place  # both report finished work
    return {f"in_{place}", *(f"under_{cue}" for cue in headings)} | _holding(
        work_done=exchange.has_worked,
        conceded=exchange.opens_with("agreement"),
        answers_reply=remark.place == "prompt" and bool(exchange.offer),
        reply_asks=is_reply and any(s.has("question") for s in remark.passage[-3:]),
        brief_exchange=len(exchange.answered) < _FEW_SENTENCES,
        long_exchange=len(exchange.answered) > _MANY_SENTENCES,
    )


def _of_echoes(remark: Remark, restatements: list[Remark]) -> set[str]:
    places = {other.place for other in restatements} - {remark.place}
    said = [remark.sentence, *(other.sentence for other in restatements[:_CLOSEST])]
    prompted = [other.sentence for other in restatements if other.place == "prompt"]
    return _holding(
        ever_chore=any(sentence.has("housekeeping") for sentence in said),
        restated=bool(restatements),
        in_two_places=bool(places),
        in_three_places=len(places) > 1,
        in_four_places=len(places) > 2,
        committed="commit" in places,
        asked_for=any(sentence.has(*WISHING) for sentence in prompted),
        ever_chooses=any(sentence.has(*CHOOSING) for sentence in said),
        ever_contrasts=any(sentence.has("contrast") for sentence in said),
        ever_explains=any(sentence.has("reason") for sentence in said),
        ever_judges=any(sentence.has(*JUDGING) for sentence in said),
        ever_rules=any(sentence.has("rule") for sentence in said),
    )


def _has(sentence: Sentence | None, *cues: str) -> bool:
    return sentence is not None and sentence.has(*cues)


def _holding(**facts: bool) -> set[str]:
    return {name for name, holds in facts.items() if holds}
