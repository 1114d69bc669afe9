"""Sentences of a prompt or a reply that make sense alone, cut down to serve as a title."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import Literal, NamedTuple

from whywiki.model import Turn
from whywiki.text import lexicon
from whywiki.text.cues import Cue
from whywiki.text.fitting import blank_brackets, fitted, width
from whywiki.text.markup import plain
from whywiki.text.sentences import Sentence, sentences_of
from whywiki.text.words import is_in_japanese, stop_words, telling, terms_of

Mood = Literal["order", "question", "report", "statement"]

TITLE_WIDTH = 130  # a long title is better than half of one
CACHED = 1024  # prompts; a batch's are read for its records' titles, and again for its episodes
_OPENING_CHARS = 3000
_SENTENCES_READ = 14
_MIN_TERMS = 2
_TELLING_TERMS = 4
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
_POINTS_BACK = Cue("episodes.points_back", whole_words=True)
_POINTS_AHEAD = Cue("episodes.points_ahead", whole_words=True)
_CLAUSE_BREAK = Cue("episodes.clause_break", "{}|[,;] ")
_RUN_ON = Cue("episodes.clause_break", "{}|[,;] | (?={request_start} )")
_TURNS_TO_TROUBLE = Cue("episodes.however")
_LESSER_CLAUSE = Cue("episodes.lesser_clause")
_SUBORDINATE = Cue("episodes.subordinate", whole_words=True)
_SMALL_TALK = Cue("episodes.small_talk", whole_words=True)
_NEW_STATE = Cue("episodes.new_state", whole_words=True)
REPORTS_WORK = Cue("episodes.reports_work", whole_words=True)
NO_NEWS = Cue("episodes.no_news", whole_words=True)

_NOT_WORDS = re.compile(
    r"\A/[\w:.-]+(?: +|$)|\[image[^\]]*\]|\A(?:@[!-~]+/|https?://[!-~]+) +|\\$", re.I
)
_NUMBERED_ADDRESS = re.compile(r"https?://[!-~]+/(?:issues|pull|merge_requests)/(\d+)[!-~]*")
_ADDRESS = re.compile(r"https?://[!-~]*?([\w.-]+)/?(?:[?#][!-~]*)?(?![!-~])", re.A)
_MENTIONED_PATH = re.compile(
    r"(?<![!-~])(?:@(?=[!-~]*[./](?:[a-z]{1,4})?(?![!-~]))|~?/)(?:[!-.0-~]+/)*(?=[!-.0-~])"
)
_FILE_NAME = re.compile(r"(?<![!-~])[!-~]*[/.]\w[!-~]*", re.A)
_ONE_TERM = " filename "  # a path has many terms, but names one thing
_TERMINAL = re.compile(r"""\A(?:[^\w"'“「（(#.@/-]|\w+@\w+:)|[➜❯★\u2500-\u259f]""")


class Headline(NamedTuple):
    words: str
    mood: Mood
    sentence: Sentence


@cache
def _routine_terms() -> frozenset[str]:
    """The words of routine, and the Japanese stop words, which `terms_of` keeps."""
    return terms_of(" ".join(lexicon.listed("episodes.routine"))) | (
        stop_words() - telling(stop_words())
    )


def matter_terms(words: str) -> frozenset[str]:
    """Return the terms that name a matter, or none if there are too few to name one."""
    terms = terms_of(words) - _routine_terms()
    return terms if len(terms) >= _MIN_TERMS else frozenset()


def opening_sentences(turn: Turn) -> tuple[Sentence, ...]:
    """Return the first few sentences of a turn, headings among them."""
    return _sentences(turn.text[:_OPENING_CHARS], turn.anchor)


@lru_cache(CACHED)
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
    """Return a sentence without its marks and its lead-in, and with paths and addresses short."""
    words = _NUMBERED_ADDRESS.sub(r"#\1", _NOT_WORDS.sub("", plain(sentence)))
    words = _MENTIONED_PATH.sub("", _ADDRESS.sub(r"\1", words))
    return _LEAD_IN.sub("", " ".join(words.split()))


def is_chore(words: str) -> bool:
    """Tell whether a request is only for a step that closes any work, such as a commit."""
    return bool(_CHORE.match(words.rstrip("。.!！")))


@lru_cache(4 * CACHED)
def _headline(sentence: str, is_prompt: bool) -> tuple[str, Mood] | None:
    whole = bare_words(sentence).rstrip("。.!！ ")
    if _TERMINAL.search(whole) or not matter_terms(whole):
        return None
    if not is_prompt:
        words = None if NO_NEWS.search(whole) else _clear(whole)
        return (words, _mood_of_reply(whole)) if words else None
    if not is_chore(whole) and not _SMALL_TALK.search(whole) and (words := _clear(whole)):
        mood = _mood_of_request(whole)
        if mood == "statement" or is_in_japanese(words):
            return words, mood
        # "Can you…?" is an order, and a question is often typed without its mark.
        return words.rstrip("? ") + ("?" if mood == "question" else ""), mood
    return _later_clause(whole)


def _later_clause(sentence: str) -> tuple[str, Mood] | None:
    """People run a remark together with an order, or with what is wrong."""
    clauses = [_LEAD_IN.sub("", clause.strip()) for clause in _RUN_ON.split(sentence)[1:]]
    for clause in clauses:
        if _ORDER.match(clause) and not is_chore(clause) and (words := _clear(clause)):
            return words.rstrip("? "), "order"
    if (turn := _TURNS_TO_TROUBLE.search(sentence)) and (words := _clear(sentence[turn.end() :])):
        return words, "statement"
    return None


def _clear(sentence: str) -> str | None:
    """Fit a sentence to a title, if what is left needs nothing that came before it."""
    words = _shortened(_AFTERWARDS.sub("", sentence))
    if not words or width(words) < _MIN_WIDTH:
        return None
    terms = matter_terms(_FILE_NAME.sub(_ONE_TERM, words))
    if not terms or (len(terms) < _TELLING_TERMS and _POINTS_AHEAD.search(words)):
        return None
    unquoted = blank_brackets(words)
    pointer = _POINTS_BACK.search(unquoted)
    if _LEANS.search(unquoted) or (pointer and not matter_terms(words[: pointer.start()])):
        return None
    return words


def _mood_of_request(words: str) -> Mood:
    if _ORDER.match(words):
        return "order"
    if _QUESTION.search(words):
        return "question"
    return "order" if _WISH.search(words) else "statement"


def _mood_of_reply(words: str) -> Mood:
    if words.endswith(("?", "？")):
        return "question"
    return "report" if tells_of_change(words) else "statement"


def tells_of_change(words: str) -> bool:
    """Tell whether a sentence says what was done, or how things stand now."""
    return bool(REPORTS_WORK.search(words) or _NEW_STATE.search(words))


def _shortened(words: str) -> str | None:
    """Fit the words to a title in whole clauses, or give up."""
    if width(words) <= TITLE_WIDTH:
        return fitted(words, TITLE_WIDTH)
    if _SUBORDINATE.match(words):
        return None
    if not (title := fitted(words, TITLE_WIDTH)).endswith("…"):
        return title
    blanked = blank_brackets(words)
    ends = [
        end.start()
        for cue in (_LESSER_CLAUSE, _CLAUSE_BREAK)
        for end in cue.regex.finditer(blanked)
    ]
    heads = [words[:end] for end in sorted(ends, reverse=True)]
    return next((head for head in heads if _MIN_CLAUSE_WIDTH <= width(head) <= TITLE_WIDTH), None)
