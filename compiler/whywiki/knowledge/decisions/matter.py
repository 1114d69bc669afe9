"""Everything that was said in one episode, and which of its sentences restate each other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from math import sqrt
from typing import Literal

from whywiki.knowledge.decisions.exchange import Exchange
from whywiki.knowledge.divided import Divided
from whywiki.knowledge.episodes.commits import without_any_type
from whywiki.knowledge.episodes.passages import WRAPPED_LINE
from whywiki.model import Turn
from whywiki.text.cues import Cue
from whywiki.text.sentences import Sentence, cues_in, holding, sentences_of
from whywiki.text.words import telling

# `work` is a reply on the way, and `closing` the one that ends an exchange.
Place = Literal["prompt", "plan", "work", "closing", "commit"]

EXPLICIT = ("label", "settled", "declined", "reversal")
CHOOSING = (*EXPLICIT, "change", "keeping", "remedy")
WISHING = ("wish", "resolve")
JUDGING = ("verdict", "recommendation", "remedy")
STRONG_SIGNS = (*CHOOSING, *JUDGING, "contrast")
_WEAK_SIGNS = (*WISHING, "reason", "drawback", "shaping", "undoing")

ALIKE = 0.3  # the closeness at which two sentences are about one thing
RESTATED = 0.36  # and at which they say the same
_SAME_PASSAGE_LINES = 3
_COMMON = 80  # a term in more sentences than this tells nothing, and would cost quadratic time
_MAX_BODY_CHARS = 3000
CHANGING = Cue("titles.changing_subject", whole_words=True)
_TRAILER = re.compile(r"[\w-]+-[bB]y: ")


@dataclass(eq=False, slots=True)
class Remark:
    """A sentence, with its place in the episode."""

    sentence: Sentence
    place: Place
    exchange: Exchange
    passage: list[Sentence]  # its turn, plan or commit message
    position: int  # in the passage
    order: int  # in the episode

    @property
    def is_headline(self) -> bool:
        """Whether it is a commit's subject or a plan's title, written to be read alone."""
        return self.place in ("commit", "plan") and self.position == 0

    @property
    def is_in_joined_reply(self) -> bool:
        """Whether its reply stands alone. A note with no calls joins all the replies into one."""
        return self.place == "closing" and len(self.exchange.turns) == 1

    def neighbour(self, step: int) -> Sentence | None:
        """Return the sentence so many places further on in its passage."""
        position = self.position + step
        return self.passage[position] if 0 <= position < len(self.passage) else None


class _Subject(Sentence):
    """A commit's subject. Its `fix:` is only a type, and its imperative tells what was done."""

    __slots__ = ()

    @property
    def cues(self) -> frozenset[str]:
        if self._cues is None:
            words = without_any_type(self.text)
            self._cues = cues_in(words) | ({"change"} if CHANGING.match(words) else set())
        return self._cues


def closeness(ours: frozenset[str], theirs: frozenset[str]) -> float:
    """Return the cosine of two sets of terms. One shared term is only chance."""
    shared = len(ours & theirs)
    return shared / sqrt(len(ours) * len(theirs)) if shared > 1 else 0


class Matter:
    """The exchanges of one episode. Nothing is parsed until it is asked for."""

    def __init__(self) -> None:
        self.exchanges: list[Exchange] = []
        self._fits: dict[frozenset[str], dict[Remark, float]] = {}

    @property
    def has_work(self) -> bool:
        """Whether anything was carried out. Only then are its sentences weighed."""
        return any(each.setting == "work" and each.has_worked for each in self.exchanges)

    @cached_property
    def remarks(self) -> list[Remark]:
        """Its sentences in order, less those of dialogs and of plans that were turned down."""
        remarks: list[Remark] = []
        for exchange in self.exchanges:
            for place, passage in _passages(exchange):
                for position, sentence in enumerate(passage):
                    remarks.append(
                        Remark(sentence, place, exchange, passage, position, len(remarks))
                    )
        return remarks

    @cached_property
    def remark_of(self) -> dict[Sentence, Remark]:
        return {remark.sentence: remark for remark in self.remarks}

    def remarks_in(self, sentences: list[Sentence]) -> list[Remark]:
        """Return the remarks of those sentences that are its own, and not a dialog's."""
        return [self.remark_of[sentence] for sentence in sentences if sentence in self.remark_of]

    @cached_property
    def signed(self) -> list[Remark]:
        """The remarks whose wording may tell of a choice or a reason."""
        joined = [remark.sentence for remark in self.remarks if remark.is_in_joined_reply]
        others = [remark.sentence for remark in self.remarks if not remark.is_in_joined_reply]
        sentences = holding(joined, *STRONG_SIGNS) + holding(others, *STRONG_SIGNS, *_WEAK_SIGNS)
        return sorted(self.remarks_in(sentences), key=lambda remark: remark.order)

    @cached_property
    def _terms(self) -> dict[Remark, frozenset[str]]:
        """The terms of the remarks that are worth comparing. Most talk on the way is not."""
        summing_up = (r for r in self.remarks if r.place != "work" and not r.is_in_joined_reply)
        return {r: telling(r.sentence.terms) for r in [*self.signed, *summing_up]}

    @cached_property
    def _by_term(self) -> dict[str, list[Remark]]:
        remarks = defaultdict(list)
        for remark, terms in self._terms.items():
            for term in terms:
                remarks[term].append(remark)
        return {term: found for term, found in remarks.items() if len(found) <= _COMMON}

    def like(self, terms: frozenset[str], least: float) -> list[Remark]:
        """Return the remarks that are at least so close to these terms, the closest first."""
        fits = self._fits.get(terms)
        if fits is None:  # a choice is looked up again for its request, its title and its reasons
            fits = self._fits[terms] = self._fits_of(telling(terms))
        close = [remark for remark, fit in fits.items() if fit >= least]
        return sorted(close, key=lambda remark: (-fits[remark], remark.order))

    def _fits_of(self, terms: frozenset[str]) -> dict[Remark, float]:
        shared = Counter(chain.from_iterable([self._by_term.get(term, ()) for term in terms]))
        return {r: closeness(terms, self._terms[r]) for r, count in shared.items() if count > 1}

    def restatements(self, remark: Remark) -> list[Remark]:
        """Return the remarks that say the same elsewhere, the closest first."""
        alike = self.like(remark.sentence.terms, RESTATED)
        return [other for other in alike if _are_apart(remark, other)]


def _are_apart(ours: Remark, theirs: Remark) -> bool:
    if ours.passage is not theirs.passage:
        return True
    lines = abs(ours.sentence.line - theirs.sentence.line)
    return ours.is_in_joined_reply and lines > _SAME_PASSAGE_LINES


def _passages(exchange: Exchange) -> Iterator[tuple[Place, list[Sentence]]]:
    prompt = exchange.prompt
    if plan := exchange.plan:
        yield "plan", plan
    elif prompt.role == "note":
        yield "prompt", exchange.parsed(prompt)
    elif prompt.label != "Answer":
        yield "prompt", exchange.asked
    for turn in exchange.turns:
        if turn.role == "assistant" and turn.label not in ("Question", "Plan"):
            yield "closing" if turn is exchange.replies[-1] else "work", exchange.parsed(turn)
        for commit in turn.facts.commits if turn.facts else ():
            yield "commit", [_Subject(commit.subject, turn.anchor), *_unwrapped(commit.body, turn)]


def _unwrapped(body: str, call: Turn) -> Iterator[Sentence]:
    """Yield the sentences of a commit's body, each whole and with its own line breaks."""
    joined = WRAPPED_LINE.sub(" ", body[:_MAX_BODY_CHARS])
    for sentence in sentences_of(Turn("assistant", joined, call.anchor)):
        start = joined.find(sentence.text)
        if start >= 0 and not _TRAILER.match(sentence.text):
            sentence.text = body[start : start + len(sentence.text)]
            sentence.line += 1  # below the subject
            yield sentence


def matters_of(divided: Divided) -> list[Matter]:
    """Sort a record's exchanges into its episodes. Prose outside them is a matter of its own."""
    starts = {episode.first for episode in divided.episodes}
    matters = [Matter()]
    for exchange in divided.exchanges:
        is_after_note = exchange.previous and exchange.previous.setting == "note"
        if exchange.setting == "note" or is_after_note or exchange.prompt.anchor in starts:
            matters.append(Matter())
        matters[-1].exchanges.append(exchange)
    return matters
