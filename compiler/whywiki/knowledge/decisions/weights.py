"""How much each wording, or fact about its setting, speaks for a sentence being a decision."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from whywiki.knowledge.decisions.prose import Sentence

SURE = 10  # given by the rules that need no weighing
ENOUGH = 5  # to be shown
WORTH_KEEPING = 2  # to count as a restatement of another sentence
RESTATED = 1  # added when a later turn says it again

# A file or a function at the head makes a line of a change list.
_SUBJECT_HEAD = re.compile(r"\*\*[^`*]+\*\* — ")
_DESCRIPTION = re.compile(r"(?:^|[:—–-] |\*\*)(?:[Uu]ses|[Uu]sing|[Uu]sed by) ")


class Weight(NamedTuple):
    """By who speaks."""

    person: int
    agent: int


WEIGHTS = {
    # Wordings, as `wording.py` defines them.
    "label": Weight(5, 5),
    "settled": Weight(5, 4),
    "declined": Weight(5, 5),
    "reversal": Weight(5, 3),
    "resolve": Weight(2, 0),
    "wish": Weight(4, 1),
    "order": Weight(3, 0),
    "yes": Weight(1, 0),
    "remedy": Weight(0, 4),
    "change": Weight(0, 3),
    "keeping": Weight(0, 2),
    "deliberate": Weight(0, 2),
    "repair": Weight(0, 3),
    "adoption": Weight(0, 3),
    "removal": Weight(0, 2),
    "contrast": Weight(2, 1),
    "recommendation": Weight(0, -2),
    "narration": Weight(-2, -2),
    "tooling": Weight(-3, -3),
    "routine": Weight(-1, -1),
    "housekeeping": Weight(-2, -2),
    "errand": Weight(-3, 0),
    "hedge": Weight(-3, -3),
    # The setting.
    "explained": Weight(2, 2),  # a reason stands in the sentence or right after it
    "agreed": Weight(1, 1),  # the reply opens by agreeing
    "echoed": Weight(1, 1),  # the other side says the same in its own words
    "acted_on": Weight(1, 0),  # and says that it does so
    "told": Weight(0, 1),  # the person asked for it, or objected
    "described": Weight(0, -1),  # how the code works, with nobody choosing
    "unanswered": Weight(0, -3),  # a remedy that ends the reply, with nothing done
    "emphasised": Weight(0, 1),
    "headed": Weight(0, 2),  # "**Subject** — what was done about it"
    "opening": Weight(-2, 0),  # the session's first prompt, which mostly sets the task
    "lead_in": Weight(-2, -1),  # ends with a colon
    "row": Weight(0, -1),  # of a table
    "dangling": Weight(0, -1),  # "use that", with nothing to say what
    "brief": Weight(-2, -2),  # names too little to stand alone
}


def score(speaker: str, sentence: Sentence, setting: Mapping[str, bool]) -> int:
    facts = {
        "emphasised": "**" in sentence.text,
        "headed": bool(_SUBJECT_HEAD.match(sentence.text)),
        "described": bool(_DESCRIPTION.search(sentence.text)),
        "lead_in": sentence.text.endswith((":", "：")),
        "row": sentence.marker == "|",
        "brief": len(sentence.terms) < 2,
        **setting,
    }
    present = [*sentence.cues, *(name for name, holds in facts.items() if holds)]
    return sum(getattr(WEIGHTS[name], speaker) for name in present if name in WEIGHTS)
