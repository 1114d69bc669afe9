"""Sentences of a prompt or a reply that make sense alone, cut down to serve as a title."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from whywiki.model import Turn
from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.fitting import TITLE_WIDTH, blank_brackets, fitted, width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence, sentences_of
from whywiki.text.words import is_in_japanese, telling, terms_of

Mood = Literal["order", "question", "report", "statement"]

_OPENING_CHARS = 3000
_SENTENCES_READ = 14
_MIN_TERMS = 2
_MIN_WIDTH = 18
_MIN_CLAUSE_WIDTH = 36
_MAX_SENTENCE_CHARS = 400

# Japanese letters may touch an English word, so only ASCII counts for a word's edge.
WORD_FLAGS = re.I | re.A
_LEAD_IN = Cue("episodes.lead_in", r"\A(?:{}[\s,.!:、。—–-]*)+", whole_words=True, flags=WORD_FLAGS)
_AFTERWARDS = Cue("episodes.afterwards")
_CHORE = Cue("episodes.chore", whole_words=True)
_ORDER = Cue("episodes.order", whole_words=True)
_WISH = Cue("episodes.wish", whole_words=True)
_QUESTION = Cue("episodes.question")
_LEANS = Cue("episodes.leans", whole_words=True)
_SMALL_TALK = Cue("episodes.small_talk", whole_words=True)
_NEW_STATE = Cue("episodes.new_state", whole_words=True)
REPORTS_WORK = Cue("episodes.reports_work", whole_words=True)
NO_NEWS = Cue("episodes.no_news", whole_words=True)

_NOT_WORDS = re.compile(r"\A/[\w:.-]+(?: +|$)|\[image[^\]]*\]|\A@[!-~]+/ +|\\$", re.I)
_NUMBERED_ADDRESS = re.compile(r"https?://[!-~]+/(?:issues|pull|merge_requests)/(\d+)[!-~]*")
_ADDRESS = re.compile(r"https?://[!-~]*?([\w.-]+)/?(?:[?#][!-~]*)?(?![!-~])", re.A)
_MENTIONED_PATH = re.compile(
    r"(?<![!-~])(?:@(?=[!-~]*[./](?:[a-z]{1,4})?(?![!-~]))|~?/)(?:[!-.0-~]+/)*(?=[!-.0-~])"
)
_FILE_NAME = re.compile(r"(?<![!-~])[!-~]*[/.]\w[!-~]*", re.A)
_ONE_TERM = " filename "  # a path has many terms, but names one thing
_TERMINAL = re.compile(r"[$➜❯%{<\[|★─]|\w+@\w+:")
_LESSER_CLAUSE = re.compile(r", | (?:and|by|instead of|to avoid|using|which|that|from|with|in) ")


class Headline(NamedTuple):
    words: str
    mood: Mood
    sentence: Sentence


@cache
def _routine_terms() -> frozenset[str]:
    return terms_of(" ".join(lexicon.listed("episodes.routine")))


def matter_terms(words: str) -> frozenset[str]:
    """Return the terms that name a matter, or none if there are too few to name one."""
    terms = telling(terms_of(words)) - _routine_terms()
    return terms if len(terms) >= _MIN_TERMS else frozenset()


def opening_sentences(turn: Turn) -> tuple[Sentence, ...]:
    """Return the first few sentences of a turn, headings among them."""
    return _sentences(turn.text[:_OPENING_CHARS], turn.anchor)


@lru_cache(64)
def _sentences(text: str, anchor: str) -> tuple[Sentence, ...]:
    return tuple(islice(sentences_of(Turn("user", text, anchor)), _SENTENCES_READ))


def headlines_of(turn: Turn, limit: int = _SENTENCES_READ) -> Iterator[Headline]:
    """Yield those of a turn's first sentences that a stranger would understand."""
    for sentence in opening_sentences(turn)[:limit]:
        if sentence.marker == "|" or len(sentence.text) > _MAX_SENTENCE_CHARS:
            continue
        if headline := _headline(sentence.text, turn.role == "user"):
            yield Headline(*headline, sentence)


def stands_alone(title: str) -> bool:
    """Tell whether a prompt's line is whole, and clear as it is."""
    line = _headline(title, True)
    return bool(line) and not title.endswith("…") and not _NOT_WORDS.search(title)


def bare_words(sentence: str) -> str:
    """Return a sentence without its marks, its lead-in, and the long parts of paths and addresses."""
    words = _NUMBERED_ADDRESS.sub(r"#\1", _NOT_WORDS.sub("", plain(sentence)))
    words = _MENTIONED_PATH.sub("", _ADDRESS.sub(r"\1", words))
    return _LEAD_IN.sub("", " ".join(words.split()))


def is_chore(words: str) -> bool:
    """Tell whether a request is only for a step that closes any work, such as a commit."""
    return bool(_CHORE.match(words.rstrip("。.!！")))


@lru_cache(512)
def _headline(sentence: str, is_prompt: bool) -> tuple[str, Mood] | None:
    whole = bare_words(sentence).rstrip("。.!！ ")
    if _TERMINAL.match(whole) or not matter_terms(whole):
        return None
    if (is_chore(whole) or _SMALL_TALK.search(whole)) if is_prompt else NO_NEWS.search(whole):
        return None
    mood = _mood_of_request(whole) if is_prompt else _mood_of_reply(whole)
    words = _shortened(_AFTERWARDS.sub("", whole))
    if not words or width(words) < _MIN_WIDTH or _LEANS.search(blank_brackets(words)):
        return None
    if not matter_terms(_FILE_NAME.sub(_ONE_TERM, words)):
        return None
    if mood == "order" and not is_in_japanese(words):  # it was put as "Can you…?"
        words = words.rstrip("? ")
    return words, mood


def _mood_of_request(words: str) -> Mood:
    if _ORDER.match(words):
        return "order"
    if _QUESTION.search(words):
        return "question"
    return "order" if _WISH.search(words) else "statement"


def _mood_of_reply(words: str) -> Mood:
    if words.endswith(("?", "？")):
        return "question"
    return "report" if REPORTS_WORK.search(words) or _NEW_STATE.search(words) else "statement"


def _shortened(words: str) -> str | None:
    """Fit the words to a title in whole clauses, or give up."""
    if not (title := fitted(words)).endswith("…"):
        return title
    if is_in_japanese(words):
        return None
    heads = [words[: clause.start()] for clause in _LESSER_CLAUSE.finditer(blank_brackets(words))]
    fitting = [head for head in heads if _MIN_CLAUSE_WIDTH <= width(head) <= TITLE_WIDTH]
    return fitting[0] if fitting else None
