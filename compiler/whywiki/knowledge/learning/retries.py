"""Noticing that a refuted idea is being tried again, in the same words or in others."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator, Sequence
from functools import lru_cache

from whywiki.knowledge.learning.certainty import doubt
from whywiki.knowledge.learning.claim_words import claim_of
from whywiki.knowledge.learning.hypotheses import Hypothesis
from whywiki.knowledge.learning.thesaurus import concepts
from whywiki.text import lexicon
from whywiki.text.words import stem
from whywiki.vault.reflections.model import Reflection

_SHARED = 0.75  # of the refuted idea's terms
_CANDIDATES = 20  # for each term, the latest; this keeps the work in step with the file


def retries(
    hypotheses: list[Hypothesis], entries: Sequence[Reflection]
) -> Iterator[tuple[Reflection, Reflection]]:
    """Yield each attempt with the refutation that it ignores. `settles` makes one deliberate."""
    own = {entry: hypothesis for hypothesis in hypotheses for entry in hypothesis.entries}
    ideas = {hypothesis: _terms(hypothesis.text) for hypothesis in hypotheses}
    counts = Counter(term for terms in ideas.values() for term in terms)
    refuted: dict[Hypothesis, Reflection] = {}
    by_term: defaultdict[str, deque[Hypothesis]] = defaultdict(lambda: deque(maxlen=_CANDIDATES))
    for entry in filter(own.__contains__, entries):
        hypothesis = own[entry]
        if hypothesis in refuted and not entry.settles:
            yield entry, refuted[hypothesis]
        elif entry is hypothesis.entries[0] and not entry.settles:
            terms = dict.fromkeys(ideas[hypothesis] + _terms(entry.title))
            said = set(terms)
            for other in (other for term in terms for other in by_term.get(term, ())):
                if other in refuted and _is_again(said, ideas[other], hypothesis, other):
                    yield entry, refuted[other]
                    break
        if entry.verdict == "held":
            refuted.pop(hypothesis, None)
        elif entry.verdict == "refuted" and (not doubt(entry) or not hypothesis.observed):
            shared = [term for term in ideas[hypothesis] if counts[term] > 1]
            if hypothesis not in refuted and len(shared) > 1:
                by_term[min(shared, key=counts.__getitem__)].append(hypothesis)
            refuted.setdefault(hypothesis, entry)


def _is_again(
    said: set[str], idea: tuple[str, ...], later: Hypothesis, earlier: Hypothesis
) -> bool:
    """Tell whether a later hypothesis tries an earlier one's idea again.

    The first term is the means. Another means to the same end is a new idea.
    """
    return (
        idea[0] in said
        and len(said.intersection(idea)) >= _SHARED * len(idea)
        and all(term in said for term in idea if term[0].isdigit())
        and claim_of(later.text).is_negated == claim_of(earlier.text).is_negated
        and later.entries[0].project == earlier.entries[0].project
    )


@lru_cache(20_000)
def _terms(text: str) -> tuple[str, ...]:
    generic = set(map(stem, lexicon.words("reflections.trying")))
    terms = (term for term in claim_of(text).terms if term and term not in generic)
    return tuple(dict.fromkeys(concepts().get(term, [(term,)])[0][0] for term in terms))
