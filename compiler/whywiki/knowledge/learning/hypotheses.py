"""Gathering the reflections that speak of one hypothesis."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property

from whywiki.knowledge.learning.certainty import doubt
from whywiki.knowledge.learning.claim_words import Claim, claim_of
from whywiki.vault.reflections.model import Reflection, Verdict


@dataclass(eq=False)
class Hypothesis:
    text: str
    entries: list[Reflection] = field(default_factory=list)  # oldest first

    @cached_property
    def judged(self) -> list[Reflection]:
        return [entry for entry in self.entries if entry.verdict in ("held", "refuted")]

    @cached_property
    def observed(self) -> list[Reflection]:
        return [entry for entry in self.judged if not doubt(entry)]

    @property
    def evidence(self) -> Reflection:
        """The entry that has the last word. A guess never overturns an observation."""
        return (self.observed or self.judged or self.entries)[-1]

    @property
    def verdict(self) -> Verdict:
        return self.evidence.verdict or "undecided"

    @cached_property
    def worry(self) -> bool | None:
        """True for a fear and False for a hope, as the last entry that says so has it."""
        return next((e.worry for e in reversed(self.entries) if e.worry is not None), None)


def gather(entries: Iterable[Reflection]) -> tuple[list[Hypothesis], list[Reflection]]:
    """Return the hypotheses, and the entries whose `settles` names none that came before."""
    hypotheses: list[Hypothesis] = []
    dangling = []
    by_claim: dict[tuple[str, Claim], Hypothesis] = {}
    by_name: dict[tuple[str, str], Hypothesis] = {}  # a task id may be another file's as well
    for entry in entries:
        named = [by_name.get((entry.path, n)) or by_name.get(("", n)) for n in entry.settles]
        if not all(named):
            dangling.append(entry)
        own = list(dict.fromkeys(filter(None, named)))
        text = entry.hypothesis
        if not text and entry.verdict and not own:
            text = entry.name
        if text:
            key = entry.project, claim_of(text)
            if restated := next((other for other in own if _restates(key[1], other)), None):
                by_claim.setdefault(key, restated)
            else:
                if key not in by_claim:
                    by_claim[key] = Hypothesis(text)
                    hypotheses.append(by_claim[key])
                if by_claim[key] not in own:
                    own.append(by_claim[key])
        for hypothesis in own:
            hypothesis.entries.append(entry)
        for name in (entry.id, entry.task_id):
            if name and own:
                by_name[entry.path, name] = by_name["", name] = own[-1]
    return hypotheses, dangling


def _restates(claim: Claim, hypothesis: Hypothesis) -> bool:
    """Tell whether at least half of the shorter wording's terms are in the other."""
    ours, theirs = set(claim.terms), set(claim_of(hypothesis.text).terms)
    return 2 * len(ours & theirs) >= min(len(ours), len(theirs))
