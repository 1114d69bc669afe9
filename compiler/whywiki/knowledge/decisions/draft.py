"""A decision while it is being pieced together from a record."""

from dataclasses import dataclass, field

from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.decisions.model import Settler
from whywiki.text.sentences import Sentence, all_terms
from whywiki.text.words import telling

# A score is log odds, in tenths. This one is given by the rules that need no weighing.
SURE = 100
UNSURE = -5  # for what has the form of a decision, but may only steer the session


@dataclass(eq=False)
class Draft:
    exchange: Exchange  # in which it was settled
    choice: list[Sentence]
    settled_by: Settler
    score: int = SURE
    title: str = ""
    question: Sentence | None = None
    reasons: list[Sentence] = field(default_factory=list)
    rejected: list[Sentence] = field(default_factory=list)
    is_listed: bool = False  # so its neighbours are other decisions
    seed: str = ""  # the words that give it its id, which no later turn changes
    other_seeds: list[str] = field(default_factory=list)  # of its restatements
    rule: str = ""
    weighed: Sentence | None = None  # the sentence that earned its score

    @property
    def core(self) -> Sentence:
        """The sentence that states the choice most surely."""
        return self.weighed or self.choice[0]

    @property
    def terms(self) -> frozenset[str]:
        return telling(all_terms(self.choice))


def rest_of_line(sentence: Sentence, among: list[Sentence]) -> list[Sentence]:
    """Return the next few sentences on a sentence's line."""
    start = among.index(sentence) + 1
    following = among[start : start + 4]
    return [s for s in following if (s.anchor, s.line) == (sentence.anchor, sentence.line)]


def line_starts(sentences: list[Sentence]) -> list[Sentence]:
    """Return the first sentence of each line."""
    return [s for n, s in enumerate(sentences) if not n or sentences[n - 1].line != s.line]
