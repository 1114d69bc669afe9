"""From the names in corrections to the words that they stand for, and the decisions there."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.naming import Name, Passage
from whywiki.knowledge.decisions.overlap import passages_of


class Recovered(NamedTuple):
    """What the notes tell about a name that no finding has."""

    passages: list[Passage]
    mark: str  # to look for among the findings, if the words have left their record


# Given the names that are lost, the marks of those that are not, and every finding.
Recover = Callable[
    [Collection[Name], Mapping[Name, str], Sequence[Decision]], Mapping[Name, Recovered]
]


class Trace(NamedTuple):
    named: list[Decision]  # the findings that have the name
    passages: list[Passage]  # empty if the name matches nothing


def trace(
    names: Iterable[Name], found: Sequence[Decision], recover: Recover | None
) -> dict[Name, Trace]:
    """Look each name up among the findings, and failing that among the words of the notes."""
    by_name: defaultdict[Name, list[Decision]] = defaultdict(list)
    for decision in found:
        finding = decision.finding
        for known in finding.ids:
            by_name[Name(known)].append(decision)
        by_name[Name("", finding.mark)].append(decision)
        by_name[Name("", finding.mark, decision.record.id)].append(decision)

    named = {name: by_name[Name(name.id) if name.id else name] for name in names}
    # A doubtful finding may be all that is left of a decision that now goes by other words.
    lost = [name for name in named if all(d.finding.is_doubtful for d in named[name])]
    marks = {name: decisions[0].finding.mark for name, decisions in named.items() if decisions}
    recovered = recover(lost, marks, found) if recover else {}
    traces = {}
    for name, decisions in named.items():
        passages, mark = recovered.get(name, ([], ""))
        if mark and not (decisions or name.record_id):
            decisions = by_name[Name("", mark)]
        stated = [passage for decision in decisions for passage in passages_of(decision)]
        traces[name] = Trace(decisions, passages + stated)
    return traces
