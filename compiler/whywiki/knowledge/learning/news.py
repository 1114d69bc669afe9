"""Whether a verdict is good news or bad. Wording cannot tell a hope from a worry, so only an
entry's `worry` or the strategy's target decides."""

from typing import Literal

from whywiki.config.learning import Strategy
from whywiki.knowledge.learning.certainty import numbers_in
from whywiki.knowledge.learning.hypotheses import Hypothesis
from whywiki.knowledge.learning.strategy import measured_value, meets_target
from whywiki.vault.reflections.model import Verdict

News = Literal["good", "bad"]


def news_of(hypothesis: Hypothesis, strategy: Strategy | None) -> News | None:
    """Return what the verdict means for its author, or None if nothing proves that."""
    if not hypothesis.observed:
        return None
    if hypothesis.worry is not None:
        return declared_news(hypothesis.verdict, hypothesis.worry)
    if strategy and _hopes_for_target(hypothesis, strategy):
        return declared_news(hypothesis.verdict, worry=False)
    return None


def declared_news(verdict: Verdict | None, worry: bool | None) -> News | None:
    """Return what a verdict means for a stated worry or a stated hope."""
    if worry is None or verdict not in ("held", "refuted"):
        return None
    is_held = verdict == "held"
    return "bad" if is_held == worry else "good"


def _hopes_for_target(hypothesis: Hypothesis, strategy: Strategy) -> bool:
    """Tell whether it names the target, and held exactly if the measurement met that target.

    A measurement alone proves nothing: an agent may log its metric with every run.
    """
    value = measured_value(hypothesis.evidence, strategy)
    if value is None or abs(strategy.target) not in numbers_in(hypothesis.text):
        return False
    return meets_target(value, strategy) == (hypothesis.verdict == "held")
