"""The hypothesis ledger: what held, what was refuted, what is open, and what needs a look."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import Literal, NamedTuple

from whywiki.knowledge.learning.certainty import doubt
from whywiki.knowledge.learning.hypotheses import Hypothesis, gather
from whywiki.knowledge.learning.retries import retries
from whywiki.vault.reflections.model import Reflection

Kind = Literal["overdue", "no_outcome", "guess", "retried", "dangling"]


class LedgerFlag(NamedTuple):
    kind: Kind
    entry: Reflection
    earlier: Reflection | None = None  # the refutation that `entry` ignores


class HypothesisLedger(NamedTuple):
    hypotheses: list[Hypothesis]  # by their last entry, newest first
    flags: list[LedgerFlag]  # newest first


def compile_ledger(
    entries: Sequence[Reflection], today: date | None, overdue_days: int
) -> HypothesisLedger:
    """Gather the hypotheses of `entries`, which are oldest first, and flag what needs a look."""
    hypotheses, dangling = gather(entries)
    limit = str(today - timedelta(overdue_days)) if today else ""
    flags = [flag for hypothesis in hypotheses for flag in _flags(hypothesis, limit)]
    flags += [LedgerFlag("retried", *pair) for pair in retries(hypotheses, entries)]
    flags += [LedgerFlag("dangling", entry) for entry in dangling]
    place = {entry: number for number, entry in enumerate(entries)}
    return HypothesisLedger(
        sorted(hypotheses, key=lambda hypothesis: -place[hypothesis.entries[-1]]),
        sorted(dict.fromkeys(flags), key=lambda flag: -place[flag.entry]),
    )


def _flags(hypothesis: Hypothesis, limit: str) -> Iterator[LedgerFlag]:
    first = next((entry for entry in hypothesis.entries if entry.day), None)
    if hypothesis.verdict == "undecided" and first and str(first.day) < limit:
        yield LedgerFlag("overdue", first)
    for entry in reversed(hypothesis.judged):  # an observation clears the doubts before it
        if not (kind := doubt(entry)):
            break
        yield LedgerFlag(kind, entry)
