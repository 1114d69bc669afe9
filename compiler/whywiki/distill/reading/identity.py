"""Giving each decision of a reading an id: the one that it already had, if it had one."""

from collections.abc import Sequence
from typing import NamedTuple

from whywiki.knowledge.decisions.model import Finding
from whywiki.knowledge.decisions.naming import decision_id, mark_of
from whywiki.model import Record
from whywiki.text.excerpt import Excerpt
from whywiki.text.words import likeness, terms_of
from whywiki.vault.findings import StoredPassage, letters
from whywiki.vault.readings.stored import ReadDecision

_SAME_WORDS = 2.0  # above any likeness
_RESTATED = 0.6
_TELLING_LETTERS = 6
_READ, _SHOWN, _DOUBTFUL = range(3)  # the order in which ids are preferred


class _Earlier(NamedTuple):
    """A decision that the rules found, or that a former reading did."""

    ids: list[str]
    mark: str
    stated: Sequence[Excerpt | StoredPassage]
    rank: int


def name_decisions(
    decisions: Sequence[ReadDecision],
    record: Record,
    former: Sequence[ReadDecision],
    by_rules: Sequence[Finding],
    taken: set[str],
) -> None:
    """Set `id`, `mark` and `other_ids`. `taken` are the ids in the reading's other parts."""
    earlier = [_Earlier([d.id, *d.other_ids], d.mark, d.choice, _READ) for d in former]
    earlier += [
        _Earlier(f.ids, f.mark, f.stated, _DOUBTFUL if f.is_doubtful else _SHOWN) for f in by_rules
    ]
    pairs = [(old, new, _fit(old, new)) for old in earlier for new in decisions]
    pairs = [pair for pair in pairs if pair[2] >= _RESTATED]
    for old, new, _ in sorted(pairs, key=lambda pair: (pair[0].rank, -pair[2])):
        if old.ids[0] in taken:
            continue
        ids = [known for known in old.ids if known not in taken]
        taken.update(ids)
        if new.id:
            new.other_ids = [*new.other_ids, *ids]
        else:
            new.id, new.mark, new.other_ids = ids[0], old.mark, ids[1:]
    for new in decisions:
        if not new.id:
            seeds = [passage.text for passage in new.choice]
            unused = (seed for seed in seeds if decision_id(record.id, seed) not in taken)
            seed = next(unused, " ".join([*seeds, new.title, str(len(taken))]))
            new.id, new.mark = decision_id(record.id, seed), mark_of(record.value("project"), seed)
            taken.add(new.id)


def _fit(old: _Earlier, new: ReadDecision) -> float:
    """Tell how surely the two are one: by shared words in a turn, or else by their terms."""
    best = 0.0
    for theirs in old.stated:
        for place, ours in enumerate(new.choice):
            if _share_words(theirs, ours):
                best = max(best, _SAME_WORDS + 1 / (place + 1))
        # What was turned down is much like the choice, and must not lend it a person's title.
        is_rejected = any(_share_words(theirs, ours) for ours in new.rejected)
        if old.rank != _DOUBTFUL and not is_rejected:
            wordings = (new.title, *(passage.text for passage in new.choice))
            best = max(best, *(likeness(terms_of(theirs.text), terms_of(w)) for w in wordings))
    return best


def _share_words(theirs: Excerpt | StoredPassage, ours: StoredPassage) -> bool:
    shorter, longer = sorted((letters(theirs.text), letters(ours.text)), key=len)
    is_telling = len(shorter) >= _TELLING_LETTERS or shorter == longer
    return theirs.anchor == ours.anchor and is_telling and shorter in longer
