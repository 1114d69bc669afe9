"""How much each wording, or fact about its setting, speaks for a sentence being a decision."""

from collections.abc import Mapping

from whywiki.knowledge.decisions.prose import Sentence

SURE = 10  # given by the rules that need no weighing
ENOUGH = 5  # to be shown
WORTH_KEEPING = 2  # to count as a restatement of another sentence
RESTATED = 1  # added when a later turn says it again

PERSON = {
    "label": 5,
    "settled": 5,
    "declined": 5,
    "reversal": 5,
    "resolve": 4,
    "wish": 3,
    "contrast": 2,
    "reason": 1,
    "yes": 1,
    "hedge": -2,
    "routine": -2,
    "agreed": 1,
    "echoed": 1,
    "explained": 1,
    "opening": -1,
    "brief": -2,
}
AGENT = {
    "label": 5,
    "settled": 4,
    "declined": 4,
    "reversal": 4,
    "change": 3,
    "remedy": 3,
    "deliberate": 2,
    "removal": 1,
    "keeping": 2,
    "contrast": 1,
    "reason": 1,
    "act": 1,
    "hedge": -3,
    "routine": -2,
    "agreed": 1,
    "explained": 1,
    "bold": 0,
    "row": -2,
    "lead_in": -1,
    "brief": -2,
    "recommendation": -2,
}


def score(weights: Mapping[str, int], sentence: Sentence, facts: Mapping[str, bool]) -> int:
    present = [*sentence.cues, *(name for name, holds in facts.items() if holds)]
    return sum(weights.get(name, 0) for name in present)
