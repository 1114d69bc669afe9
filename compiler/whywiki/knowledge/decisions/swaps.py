"""What the words of a choice take up, and what they give up."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Literal, NamedTuple

from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.markup import plain
from whywiki.text.words import telling, terms_of

Terms = frozenset[str]
# "Drop Redis", "Postgres instead of Redis", or only "Postgres, not Redis".
Form = Literal["leaving", "contrast", "aside"]

_MAX_CHARS = 400  # of a sentence
_DENIAL_CHARS = 24
_LEAVES_NEXT = Cue("replacing.leaves_next", whole_words=True)
_LEAVES_LAST = Cue("replacing.leaves_last", "{}|(?P<contrast>{contrast_last})", whole_words=True)
_CONTRAST = Cue("replacing.contrast", r"{}|(?:(?<=, )|(?<=\()){aside}", whole_words=True)
_TAKES_NEXT = Cue("replacing.takes_next", "[,;]? ?{}", whole_words=True)
_ASIDE = Cue("replacing.aside")
_DENIAL = Cue("replacing.denial", "{} $", whole_words=True)
_PHRASE_END = Cue("replacing.phrase_end", r"{}|[,;:()（）—–→]|\.(?!\S)| - ", whole_words=True)
_SCOPE = Cue("replacing.scope", whole_words=True)
_REASON = Cue("replacing.reason", whole_words=True)
_SECOND_THOUGHT = Cue("replacing.second_thought", whole_words=True)
_CHANGE = Cue("replacing.change", whole_words=True)
# Names that are too short to be terms: A社, plan B, 犬.
_SHORT_NAME = re.compile(
    r"(?<![A-Za-z])[A-Z][一-龥]|(?<=[a-z] )[A-HJ-Z]\b|[一-龥][A-Z](?![A-Za-z一-龥])"
    r"|(?<![一-龥A-Z])[一-龥](?=[はをがにでもへ]|$)"
)


class Swap(NamedTuple):
    old: Terms
    new: Terms  # empty if nothing takes its place
    form: Form = "leaving"


class _GivenUp(NamedTuple):
    start: int
    end: int
    new: str
    form: Form = "leaving"


class Turning(NamedTuple):
    """A choice, as it can be compared with others."""

    terms: Terms  # all of its words, with its reason and its question
    kept: Terms  # what it names and does not give up
    phrases: frozenset[Terms]  # the same, as they stand together
    given_up: Terms
    swaps: list[Swap]
    scope: Terms  # what it is for, as in "for the job queue"
    is_second_thought: bool
    is_change: bool

    def refusing(self) -> "Turning":
        """Return it as a choice not to do what it names."""
        if self.swaps:
            return self
        refused = self.kept - self.scope
        return self._replace(
            given_up=refused, kept=self.scope, phrases=frozenset(), swaps=[Swap(refused, Terms())]
        )


def turning_of(sentences: Sequence[str], context: str = "") -> Turning:
    """Read the sentences that state one choice. `context` is what else tells its subject."""
    texts = [_REASON.sub("", _bare(sentence)) for sentence in sentences]
    phrases: set[Terms] = set()
    scope: set[str] = set()
    swaps: dict[Swap, None] = {}
    for text in texts:
        rest = text
        for start, end, new, form in _given_up_in(text):
            if old := names_in(text[start:end]):
                swaps[Swap(old, names_in(new), form)] = None
            rest = rest[:start] + " " * (end - start) + rest[end:]
        rest = _LEAVES_LAST.sub("、", rest)
        phrases.update(filter(None, map(names_in, _PHRASE_END.split(rest))))
        for found in _SCOPE.regex.finditer(rest):
            words = found[found.lastindex or 0]
            scope |= names_in(words) or terms_of(words) - _filler()
    # One sentence may mention in passing what another gives up.
    kept = Terms(scope).union(*phrases).difference(*(swap.old - swap.new for swap in swaps))
    whole = "\n".join(texts)
    is_second_thought = bool(_SECOND_THOUGHT.search(whole))
    is_change = bool(is_second_thought or swaps or _CHANGE.search(whole))
    return Turning(
        terms=names_in("\n".join([*sentences, context])) | kept,
        kept=kept,
        phrases=frozenset(phrases),
        given_up=Terms().union(*(swap.old for swap in swaps)) - kept,
        swaps=[swap._replace(new=swap.new - scope) for swap in swaps],
        scope=Terms(scope),
        is_second_thought=is_second_thought,
        is_change=is_change,
    )


def _bare(sentence: str) -> str:
    return unicodedata.normalize("NFKC", plain(sentence)[:_MAX_CHARS])


def gives_something_up(sentence: str) -> bool:
    """Tell cheaply whether a sentence names something that it drops or swaps."""
    return any(_given_up_in(sentence[:_MAX_CHARS]))


@lru_cache(1 << 14)
def names_in(text: str) -> Terms:
    """Return the terms that tell what a text is about, with its one-letter names."""
    return telling(terms_of(text)).union(_SHORT_NAME.findall(text)) - _filler()


@cache
def _filler() -> Terms:
    words = lexicon.words("replacing.filler")
    return terms_of(" ".join(words)) | words


def _given_up_in(text: str) -> Iterator[_GivenUp]:
    for cue in _LEAVES_NEXT.regex.finditer(text):
        if not _DENIAL.search(text[max(0, cue.start() - _DENIAL_CHARS) : cue.start()]):
            end = _end_of_phrase(text, cue.end())
            new = _next_phrase(text, end) if _TAKES_NEXT.match(text[end:]) else ""
            yield _GivenUp(cue.end(), end, new)
    for cue in _CONTRAST.regex.finditer(text):
        end = _end_of_phrase(text, cue.end())
        before = text[: cue.start()] if names_in(text[: cue.start()]) else ""
        form: Form = "aside" if _ASIDE.fullmatch(cue[0]) else "contrast"
        yield _GivenUp(cue.end(), end, before or _next_phrase(text, end), form)
    for cue in _LEAVES_LAST.regex.finditer(text):
        start = _start_of_phrase(text, len(text[: cue.start()].rstrip("」 ")))
        form = "contrast" if cue["contrast"] else "leaving"
        yield _GivenUp(start, cue.start(), _next_phrase(text, cue.end()), form)


def _start_of_phrase(text: str, end: int) -> int:
    return max((found.end() for found in _PHRASE_END.regex.finditer(text, 0, end)), default=0)


def _end_of_phrase(text: str, start: int) -> int:
    """A phrase has at least one word, so "instead of using Redis" names Redis."""
    for found in _PHRASE_END.regex.finditer(text, start):
        if text[start : found.start()].strip():
            return found.start()
    return len(text)


def _next_phrase(text: str, start: int) -> str:
    return next(filter(names_in, _PHRASE_END.split(text[start:])), "")
