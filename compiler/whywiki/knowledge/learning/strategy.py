"""Whether to go on with the declared focus, judged by measurements alone."""

from collections.abc import Iterable
from datetime import date, timedelta
from typing import Literal, NamedTuple

from whywiki.config.learning import Strategy
from whywiki.knowledge.learning.certainty import is_measured
from whywiki.vault.reflections.model import Reflection
from whywiki.vault.reflections.spellings import squeezed

Rule = Literal["unmeasured", "met", "closer", "early", "stalled"]
Advice = Literal["continue", "withdraw", "not_measured"]
# The first rule that applies decides.
RULES: dict[Rule, Advice] = {
    "unmeasured": "not_measured",
    "met": "continue",
    "closer": "continue",
    "early": "continue",
    "stalled": "withdraw",
}


class MeasuredValue(NamedTuple):
    day: str
    value: float
    entry: Reflection


class Review(NamedTuple):
    strategy: Strategy
    rule: Rule
    start: str  # the window holds the days after this one, up to `end`
    end: str
    measurements: list[MeasuredValue]  # oldest first
    ignored: list[MeasuredValue]  # guesses, and numbers with no date
    baseline: MeasuredValue | None

    @property
    def advice(self) -> Advice:
        return RULES[self.rule]

    @property
    def latest(self) -> MeasuredValue | None:
        return self.measurements[-1] if self.measurements else None


def meets_target(value: float, strategy: Strategy) -> bool:
    """Whether a value of the strategy's metric is at its target or beyond it."""
    return value >= strategy.target if strategy.better == "higher" else value <= strategy.target


def measured_value(entry: Reflection, strategy: Strategy) -> float | None:
    """Return what an entry measured of the strategy's metric. An estimate does not count."""
    for metric in entry.metrics:
        if squeezed(metric.name) == squeezed(strategy.metric) and is_measured(metric, entry):
            return metric.value
    return None


def review(strategy: Strategy, entries: Iterable[Reflection], today: date | None) -> Review:
    """Judge the strategy by the first rule that applies. `today` is None if nothing is dated."""
    start, end = (str(today - timedelta(strategy.review_days)), str(today)) if today else ("", "")
    since, name = str(strategy.since or ""), squeezed(strategy.metric)
    measurements: list[MeasuredValue] = []
    ignored: list[MeasuredValue] = []
    for entry in entries:
        for metric in entry.metrics:
            if squeezed(metric.name) == name and (not entry.day or since <= entry.day <= end):
                value = MeasuredValue(entry.day or "", metric.value, entry)
                if entry.day and is_measured(metric, entry):
                    measurements.append(value)
                else:
                    ignored.append(value)
    before = [value for value in measurements if value.day <= start]
    baseline = before[-1] if before else next(iter(measurements), None)
    rule: Rule = "unmeasured"
    if baseline and (latest := measurements[-1]).day > start:
        sign = 1 if strategy.better == "higher" else -1
        if meets_target(latest.value, strategy):
            rule = "met"
        elif sign * latest.value > sign * baseline.value:
            rule = "closer"
        else:
            rule = "stalled" if before else "early"
    return Review(strategy, rule, start, end, measurements, ignored, baseline)
