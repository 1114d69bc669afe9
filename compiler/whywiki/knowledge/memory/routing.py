"""Which perspectives to put a question to: those it names, else up to three, or none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from whywiki.knowledge.memory.domains import domains_of
from whywiki.knowledge.memory.model import Memory, Perspective
from whywiki.knowledge.memory.tables import Names
from whywiki.search.analysis import fold
from whywiki.text import lexicon
from whywiki.text.words import terms_of

MOST = 3
_READ_CHARS = 2000
# What a row of a table scores for each term in common, and for standing whole in the question.
_ROW_TERM, _ROW_PHRASE = 2, 2
# What a perspective scores. A word counts 1, shared among the perspectives that have it.
_TRIGGER, _SUBJECT, _MAIN_SUBJECT = 4, 2, 2.5
_ENOUGH, _SHARE_OF_BEST = 2, 0.5
_COST_PER_CHAR = 0.001  # of two lines that are equally close, the shorter is the better evidence


class Pick(NamedTuple):
    perspective: Perspective
    why: str  # a key of RULES
    evidence: str


def route(question: str, memory: Memory) -> list[Pick]:
    """Pick perspectives by the first rule that finds any."""
    question = fold(question[:_READ_CHARS])
    for why, rule in RULES.items():
        if picks := rule(question, memory):
            return picks if why == "named" else picks[:MOST]
    return []


def clusters(memory: Memory) -> dict[str, list[Perspective]]:
    """Group perspectives by the name that someone gave, else by `domain:` and their subject."""
    written = {
        domain: p.cluster for p in memory.perspectives for domain in domains_of(p.cluster or "")
    }
    found = defaultdict(list)
    for perspective in sorted(memory.perspectives, key=lambda p: not p.cluster):
        domain = next(iter(perspective.domains), "other")
        found[perspective.cluster or written.get(domain) or f"domain:{domain}"].append(perspective)
    return found


def _terms(texts: Iterable[str]) -> frozenset[str]:
    vague = terms_of(" ".join(lexicon.listed("perspectives.vague")))
    return terms_of(fold(" ".join(texts))) - vague


def _named(question: str, memory: Memory) -> list[Pick]:
    by_name = {perspective.name: perspective for perspective in memory.perspectives}
    named = Names(memory.perspectives).in_question(question)
    return [Pick(by_name[name], "named", by_name[name].title) for name in named]


def _in_tables(question: str, memory: Memory) -> list[Pick]:
    """Pick the row with most in common. At a tie, the routing table comes before the presets."""
    by_name = {perspective.name: perspective for perspective in memory.perspectives}
    terms, domains = _terms([question]), set(domains_of(question))
    best: tuple[int, list[Pick]] = (0, [])
    for why, rows in (("table", memory.routes), ("council", memory.councils)):
        for row in rows:
            shared = _ROW_TERM * len(terms & _terms([row.topic]))
            shared += len(domains.intersection(domains_of(row.topic)))
            if fold(row.topic) in question:
                shared += _ROW_PHRASE
            if row.members and shared > best[0]:
                best = shared, [Pick(by_name[name], why, row.topic) for name in row.members]
    return best[1]


def _by_subject(question: str, memory: Memory) -> list[Pick]:
    terms, domains = _terms([question]), domains_of(question)
    lines = [
        [*p.strengths, *p.lens.split(" / "), *p.quick_reference.get("rules", ()), p.cluster or ""]
        for p in memory.perspectives
    ]
    shared = [terms & _terms(own) for own in lines]
    holders = Counter(term for own in shared for term in own)
    scored = []
    for perspective, own, words in zip(memory.perspectives, lines, shared, strict=True):
        called = [phrase for phrase in perspective.triggers if fold(phrase) in question]
        subjects = [*domains_of(perspective.cluster or ""), *perspective.domains]
        score = _TRIGGER * len(called) + sum(1 / holders[term] for term in sorted(words))
        score += sum(
            _MAIN_SUBJECT if d == subjects[0] else _SUBJECT for d in domains if d in subjects
        )
        evidence = max(own, key=lambda line: _closeness(line, terms, domains))
        scored.append((score, Pick(perspective, "subject", (called or [evidence])[0])))
    scored.sort(key=lambda pair: -pair[0])
    least = max(_ENOUGH, scored[0][0] * _SHARE_OF_BEST) if scored else 0
    # With more than three equally good, and no subject named, any choice would be arbitrary.
    is_even = len(scored) > MOST and scored[MOST][0] == scored[0][0] and not domains
    return [] if is_even else [pick for score, pick in scored if score >= least]


def _closeness(line: str, terms: frozenset[str], domains: list[str]) -> float:
    shared = len(terms & _terms([line])) + len(set(domains).intersection(domains_of(line)))
    return shared - len(line) * _COST_PER_CHAR


RULES: dict[str, Callable[[str, Memory], list[Pick]]] = {
    "named": _named,
    "table": _in_tables,
    "subject": _by_subject,
}
