"""The person says how it should be, or pushes back."""

from collections.abc import Iterator

from whywiki.knowledge.decisions import features
from whywiki.knowledge.decisions.dialogs import carries_plan
from whywiki.knowledge.decisions.exchange import Draft, Exchange
from whywiki.knowledge.decisions.features import CHOOSING, EXPLICIT, SURE
from whywiki.text.sentences import Sentence

FIRM = ("resolve", "settled", "declined", "label", "reversal")
_RESTATING = (
    *CHOOSING,
    *("act", "intent", "result", "addition", "tidying", "ruling", "imperative"),
    *("agreement", "restating", "contrast", "wish", "verdict", "recommendation"),
)
_MAX_CHARS = 260


def taken_up(exchange: Exchange) -> Iterator[Draft]:
    prompt = exchange.prompt
    if prompt.label == "Answer" or prompt.text.startswith("/") or carries_plan(prompt):
        return
    for place, sentence in enumerate(exchange.asked):
        if len(sentence.text) > _MAX_CHARS or not features.is_promising(
            sentence.cues, is_person=True
        ):
            continue
        if "objection" in exchange.opening_cues:
            return
        echo = _echo(sentence, exchange)
        if not (exchange.offer or echo or sentence.has(*FIRM)):
            continue  # the first prompt mostly sets the task
        facts = features.of_stance(place, exchange, echo)
        score = features.score(facts, is_person=True)
        if not sentence.has("question"):
            yield Draft([sentence, echo] if echo else [sentence], "person", score, features=facts)
        elif echo and echo.has(*CHOOSING, "act"):  # not a mere explanation
            yield Draft(
                [echo], "person", score, question=sentence, seed=sentence.text, features=facts
            )


def resolved(exchange: Exchange) -> Iterator[Draft]:
    """With nothing done about it, only a firm word is a decision.

    It settles what was just discussed, or opens the prompt: further down may be pasted text.
    """
    for sentence in [] if exchange.prompt.label else exchange.asked:
        if not sentence.has(*FIRM) or sentence.has("question", "hedge"):
            continue
        terms = sentence.terms
        named = [s for s in exchange.offered if len(terms & s.terms) >= min(2, len(terms) or 1)]
        is_announced = sentence.line == 0 and len(terms) > 1 and not sentence.has("tutorial")
        is_announced &= sentence.has(*EXPLICIT) or (
            not exchange.offer and any(s.has("reason") for s in exchange.asked[:3])
        )
        if (
            named or is_announced or sentence.has("label")
        ) and "objection" not in exchange.opening_cues:
            # "Let's go with that one" says less than the proposal does.
            proposal = named[-1] if named and len(terms) < 3 else None
            yield Draft([sentence], "person", SURE, question=proposal)


def _echo(said: Sentence, exchange: Exchange) -> Sentence | None:
    """The sentence in which the assistant best restates what it was told."""
    terms = said.terms

    def fit(sentence: Sentence) -> float:
        if len(sentence.text) > _MAX_CHARS or (alike := sentence.likeness(terms)) < 0.3:
            return 0
        if not sentence.has(*_RESTATING) or sentence.has("question", "hedge"):
            return 0
        if sentence.has("tooling") or (
            sentence.has("narration", "looking") and not sentence.has(*CHOOSING)
        ):
            return 0
        return alike + 0.4 * sentence.has(*CHOOSING) + 0.2 * sentence.has("act")

    best = max(exchange.answered, key=fit, default=None) if len(terms) > 1 else None
    return best if best and fit(best) >= 0.45 else None
