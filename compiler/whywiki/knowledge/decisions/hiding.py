"""What hides cover: whole decisions, and their words wherever a page would quote them."""

from collections.abc import Sequence

from msgspec.structs import replace

from whywiki.knowledge.decisions.locating import Trace
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.naming import Passage
from whywiki.knowledge.decisions.overlap import Words, passages_of
from whywiki.knowledge.decisions.subjects import split_work
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt


class Hidden:
    def __init__(self) -> None:
        self.decisions: dict[Decision, None] = {}  # every source, in a stable order
        self.unfound: list[Passage] = []  # hidden words that no decision states
        self._stated: list[Words] = []
        self._reasons: list[Words] = []

    def __bool__(self) -> bool:
        return bool(self._stated)

    def add(
        self,
        traces: Sequence[Trace],
        decisions: Sequence[Decision],
        scope: frozenset[str] | None = None,
        kept: Sequence[Decision] = (),
    ) -> None:
        """Hide each decision that is named, or has a source that overlaps the traced words.

        Whatever overlaps a decision in `kept` is spared.
        """
        spared = Words(passage for decision in kept for passage in passages_of(decision))
        named = {decision for traced in traces for decision in traced.named}
        passages = [passage for traced in traces for passage in traced.passages]
        words = Words(passages, scope)
        covered = [
            source
            for decision in decisions
            if any(s in named or words.cover(s) for s in decision.sources)
            for source in decision.sources
        ]
        sources = [source for source in covered if not spared.cover(source)]
        passages = [passage for passage in passages if not spared.include(passage)]
        self.decisions |= dict.fromkeys(sources)
        stated = [passage for source in sources for passage in passages_of(source)]
        self.unfound += set(passages).difference(stated)
        self._stated.append(Words(passages + stated, scope))
        reasons = (
            Passage(source.record.id, source.record.written_project, reason.anchor, reason.text)
            for source in sources
            for reason in source.finding.reasons
        )
        self._reasons.append(Words(reasons, {source.record.id for source in sources}))

    def covers(self, record: Record, anchor: str, text: str) -> bool:
        """Tell whether a quotation would bring back a hidden decision, or its reason."""
        return any(words.are_in(record, anchor, text) for words in self._stated + self._reasons)

    def would_return_in(self, other: Decision) -> bool:
        """Tell whether a finding that is not in the log says what was hidden."""
        return any(words.cover(other) for words in self._stated)

    def remove_from(self, decisions: list[Decision]) -> list[Decision]:
        """Return the others. What a hidden decision replaced stays superseded."""
        if not self:
            return decisions
        shown = [decision for decision in decisions if decision not in self.decisions]
        for decision in shown:
            doubts = decision.may_be_replaced_by
            for others in (decision.repeats, decision.predecessors, decision.related, doubts):
                others[:] = [other for other in others if other not in self.decisions]
        for decision in shown:
            successor = decision.successor
            while successor and successor in self.decisions:
                successor = successor.successor
            if successor and successor is not decision.successor:
                successor.predecessors.append(decision)
            decision.successor = successor
            for source in decision.sources:
                self._stop_quoting(source)
        return shown

    def _stop_quoting(self, source: Decision) -> None:
        """A neighbouring decision may quote the hidden words as its reason or its outcome."""
        record, finding = source.record, source.finding

        def shown(excerpts: list[Excerpt]) -> list[Excerpt]:
            return [
                excerpt
                for excerpt in excerpts
                if not any(w.are_in(record, excerpt.anchor, excerpt.text) for w in self._stated)
            ]

        is_asked = finding.question and (finding.rule == "dialog" or shown([finding.question]))
        _, work = split_work(finding.title)
        is_whole = shown([Excerpt(work, "")]) if work else is_asked
        title = finding.title if is_whole else finding.own_title
        if source.title == finding.title:
            source.title = title
        source.finding = replace(
            finding,
            title=title,
            question=finding.question if is_asked else None,
            choice=finding.choice[:1] + shown(finding.choice[1:]),
            reasons=shown(finding.reasons),
            rejected=shown(finding.rejected),
            outcome=shown(finding.outcome),
            deliveries=shown(finding.deliveries),
        )
