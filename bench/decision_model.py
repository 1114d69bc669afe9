"""Fitting the weights of `knowledge/decisions/weights.py`: a logistic regression with fixed signs.

What a feature speaks for is stated here, and the data only says how much. That carries over to
other projects better than free weights do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

AGAINST = """
chore errand ever_chore finding hedge intent lead_in long_exchange mostly_code reply_asks row short
tooling under_checks_heading
"""
EITHER = "any in_closing in_plan in_prompt in_work japanese under_context_heading"
PENALTY = 10.0  # on the square of each weight
SWEEPS = 100

Weights = dict[str, int]


class Example(NamedTuple):
    project: str
    features: set[str]
    is_decision: bool
    share: float  # how much it counts


def fit(examples: Sequence[Example]) -> Weights:
    """Take Newton steps on one weight at a time, each held to its sign."""
    rows: dict[str, list[int]] = {}
    for row, example in enumerate(examples):
        for name in example.features:
            rows.setdefault(name, []).append(row)
    columns = {name: np.array(rows[name]) for name in sorted(rows)}
    truth = np.array([example.is_decision for example in examples])
    shares = np.array([example.share for example in examples])
    weights, scores = dict.fromkeys(columns, 0.0), np.zeros(len(examples))
    for _ in range(SWEEPS):
        for name, held in columns.items():
            penalty = 0 if name == "any" else PENALTY
            odds = 1 / (1 + np.exp(-scores[held]))
            slope = shares[held] @ (odds - truth[held]) + penalty * weights[name]
            step = slope / (shares[held] @ (odds * (1 - odds)) + penalty)
            new = _signed(name, weights[name] - step)
            scores[held] += new - weights[name]
            weights[name] = new
    return {name: tenths for name in weights if (tenths := round(10 * weights[name]))}


def _signed(name: str, weight: float) -> float:
    if name in EITHER.split():
        return weight
    return min(weight, 0) if name in AGAINST.split() else max(weight, 0)


def as_module(weights: Weights) -> str:
    """Return the text of `weights.py`."""
    ranked = sorted(weights.items(), key=lambda item: (-item[1], item[0]))
    return (
        '"""How much each feature of `weighing.py` speaks for a decision.\n\n'
        "The unit is a tenth of the log odds. `bench/decisions.py --write` makes this file.\n"
        '"""\n\nWEIGHTS = {\n'
        + "".join(f'    "{name}": {weight},\n' for name, weight in ranked)
        + "}\n"
    )
