"""What is known about a sentence that may be a decision, as names that `weights.py` weighs.

Each wording that the sentence holds is a feature. The others are made here.
"""

from functools import lru_cache

from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.weights import WEIGHTS
from whywiki.text.fitting import width
from whywiki.text.sentences import Sentence, heading_cues
from whywiki.text.words import likeness

# Scores are log odds, in tenths.
SURE = 100  # given by the rules that need no weighing
_OUTRIGHT = 24  # the least for "we decided…", which is too rare in the labels to be weighed well
_PROMISING = 5  # from its wording alone; the rest seldom lifts a lower one far enough

EXPLICIT = ("label", "settled", "declined", "reversal")
CHOOSING = (
    *EXPLICIT,
    *("change", "new_way", "adoption", "shape", "removal", "keeping"),
    *("deliberate", "remedy", "repair"),
)
ACTING = (*CHOOSING, "addition", "ruling", "contrast", "precedent", "restating", "verdict")
_WISHING = ("correction", "wish", "order", "doubt", "contrast", "shaping")
_DOUBTS = (
    "hedge",
    "question",
    "undecided",
    "tooling",
    "routine",
    "errand",
    "pointer",
    "row",
    "chore",
)
_OF_PROMPT = frozenset({"wish", "doubt", "no", "contrast", "routine", "testing"})
_OF_PREVIOUS = frozenset({"reason", "drawback", "agreement", "question", "finding"})
_OF_HEADING = frozenset({"approach_heading", "checks_heading", "options"})
_EXPLAINING = ("reason", "contrast", "verdict", "deliberate", "drawback", "precedent")
_MARKERS = {"": "any", "#": "any", "|": "row", "-": "bullet", "*": "bullet"}


def score(features: set[str], *, is_person: bool) -> int:
    total = sum([WEIGHTS[name][is_person] for name in features & WEIGHTS.keys()])
    is_outright = not features.isdisjoint(EXPLICIT) or {"resolve", "answers_offer"} <= features
    return max(total, _OUTRIGHT) if is_outright and features.isdisjoint(_DOUBTS) else total


@lru_cache(4096)
def is_promising(cues: frozenset[str], *, is_person: bool = False) -> bool:
    """Tell from the wording of a sentence whether its other features are worth finding."""
    names = cues if cues.isdisjoint(CHOOSING) else cues | {"chooses"}
    total = sum(WEIGHTS[name][is_person] for name in names & WEIGHTS.keys())
    # While the weights are being fitted there are none, and every candidate is wanted.
    is_enough = total >= _PROMISING or not WEIGHTS
    acts = not cues.isdisjoint(_WISHING if is_person else ACTING)
    return (is_enough and acts) or not cues.isdisjoint((*EXPLICIT, "resolve"))


def of_statement(place: int, turn: list[Sentence], exchange: Exchange) -> set[str]:
    """Of a sentence in a reply."""
    sentence = turn[place]
    is_opening = place < 4 and sentence.anchor == exchange.replies[0].anchor
    found = _shared(place, turn, exchange)
    found.update([f"prompt_{cue}" for cue in exchange.asked_cues & _OF_PROMPT])
    return found | _holding(
        opens_reply=is_opening,
        first_after_agreeing=is_opening and "agreed" in found,
        echoes_prompt=likeness(sentence.terms, exchange.asked_terms) >= 0.3,
        only_talks=not exchange.has_worked and not sentence.has("act", "intent"),
        unexplained=not any(s.has(*_EXPLAINING) for s in turn[max(0, place - 1) : place + 2]),
        turn_asks=len(turn) - place < 25 and any("question" in s.cues for s in turn[-3:]),
    )


def of_stance(place: int, exchange: Exchange, echo: Sentence | None) -> set[str]:
    """Of a sentence in a prompt. `echo` is the assistant's restatement of it."""
    sentence = exchange.asked[place]
    terms = sentence.terms
    return _shared(place, exchange.asked, exchange) | _holding(
        echoed=bool(echo),
        weak_echo=bool(echo and echo.has("chore", "finding", "state")),
        acted_on=bool(echo and echo.has(*CHOOSING)),
        answers_offer=any(s.likeness(terms) >= 0.3 for s in exchange.offered),
        firm=sentence.has("wish", "resolve", "order") and sentence.has("shaping", "contrast"),
        corrects=sentence.has("wish", "order")
        and sentence.has("contrast", "correction")
        and exchange.has_worked,
        wishless=not sentence.has("wish", "order", "resolve", "doubt", "opinion"),
        vague=not echo and not sentence.has("shaping", "contrast"),
        in_long_turn=len(exchange.asked) > 5,
        turn_asks=any("question" in s.cues for s in exchange.answered[-1:]),
    )


def _shared(place: int, turn: list[Sentence], exchange: Exchange) -> set[str]:
    sentence = turn[place]
    text, cues = sentence.text, sentence.cues
    size, chooses = width(text), not cues.isdisjoint(CHOOSING)
    found = _holding(
        chooses=chooses,
        chooses_against=chooses and "contrast" in cues,
        acts_against="contrast" in cues and ("intent" in cues or "act" in cues),
        procedure="intent" in cues and not cues.isdisjoint(("tooling", "git", "looking")),
        before_reason=place + 1 < len(turn) and "reason" in turn[place + 1].cues,
        short=size < 45,
        long=size > 100,
        few_terms=len(sentence.terms) < 3,
        nested=sentence.indent > 0,
        bold="**" in text,
        lead_in=text.rstrip("*").endswith((":", "：")),
        has_code="`" in text,
        code_first=text.startswith(("`", "**`")),
        mostly_code=sum(map(len, text.split("`")[1::2])) > 0.35 * len(text),
        agreed="agreement" in exchange.opening_cues,
        work_done=exchange.has_worked,
        long_exchange=len(exchange.answered) > 60,
    )
    found.update(cues, ("any", _MARKERS.get(sentence.marker[:1], "numbered")))
    found.update([f"under_{cue}" for cue in heading_cues(sentence.heading) & _OF_HEADING])
    if place:
        found.update([f"after_{cue}" for cue in turn[place - 1].cues & _OF_PREVIOUS])
    return found


def _holding(**facts: bool) -> set[str]:
    return {name for name, holds in facts.items() if holds}
