"""Reading a query into terms. `assets/search-query.js` is its twin."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from whywiki.search.analysis import (
    ASTRAL_BASE,
    ASTRAL_SLOTS,
    SPACE,
    WORD_BASE,
    WORD_LETTERS,
    searchable,
)

MAX_QUERY_CHARS = 500
FILTERS = ("kind", "source", "author", "project", "tag", "topic", "from", "to")

_TOKEN = re.compile(rf'(-?)(?:({"|".join(FILTERS)}):)?(?:"([^"]*)"|([^ ]+))')
_UNITS = re.compile(
    r"[a-z0-9]+|[ァ-ヺー]+|[一-鿿々]+|[ぁ-ゖ]+|[가-힣]+|[^\x00-\xbf\u2000-\u30ff一-鿿가-힣]+"
)
_PAIR = re.compile(r"(?=(?![0-9]{2})([ぁ-ゖァ-ヺー一-鿿々가-힣0-9]{2}))")
_WORD_PAIR = re.compile(r"(?<![a-z])(?=([a-z]+) ([a-z]+))")
_COMPOUND = re.compile(r"[a-z0-9]+(?:[-_./][a-z0-9]+)+|[a-z]+[+#]+")
_HIRAGANA = re.compile(r"[ぁ-ゖ]")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]")
_HANGUL = re.compile(r"[가-힣]")
# A run of kanji may be several words, each of which some record has.
_ONE_WORD = re.compile(r"[a-z]{3,}|[ァ-ヺー]{3,}|[一-鿿]{2}")
_BRACKETED = re.compile(r"「([^「」]*)」|『([^『』]*)』")
_LIGHT_WEIGHT = 0.5
_PREFIX_WEIGHT = 0.4

Wording = dict[str, Any]


class Spelling(NamedTuple):
    text: str
    is_prefix: bool = False


class Term(NamedTuple):
    """Matches wherever one of its spellings stands."""

    spellings: tuple[Spelling, ...]
    weight: float = 1.0
    is_required: bool = False
    is_shown: bool = True  # otherwise it only ranks, and admits no record by itself
    is_telling: bool = True  # as "use" is not: a question's record must hold more than that
    word: str | None = None  # as it was typed, if it is worth naming when nothing has it


class Query(NamedTuple):
    terms: list[Term]
    excluded: list[Term]
    filters: list[tuple[str, str, bool]]  # name, value, and whether it must hold or must not
    lean: str | None  # the lens that the wording suggests
    is_question: bool
    words: str  # folded, less its filters, phrases and exclusions


def parse(text: str, wording: Wording, *, as_question: bool = False) -> Query:
    folded = " ".join(re.sub("[“”]", '"', searchable(text[:MAX_QUERY_CHARS])).split())
    # In a question, corner brackets only set a name or a saying apart.
    if not (as_question or re.search(wording["question"], _BRACKETED.sub("…", folded))):
        folded = _BRACKETED.sub(r'"\1\2" ', folded)
    terms: list[Term] = []
    excluded: list[Term] = []
    filters, words = [], []
    for token in _TOKEN.finditer(folded):
        minus, name, phrase, word = token.groups()
        if name:
            filters.append((name, word or phrase, not minus))
        elif phrase is not None:
            if phrase.strip():
                term = Term((Spelling(phrase.strip()),), is_required=True, word=phrase.strip())
                (excluded if minus else terms).append(term)
        elif minus and re.match(r"[a-z\x80-\U0010ffff]", word):  # `--force` and `-1` are keywords
            excluded.append(Term(_inflections(word, wording)))
        else:
            words.append(token[0])
    rest = " ".join(words)
    is_question = as_question or bool(re.search(wording["question"], rest))
    asked = list(dict.fromkeys(_question_terms(rest, wording))) if is_question else []
    if not any(term.is_shown for term in asked):  # all in hiragana
        asked = [term._replace(is_shown=True) for term in asked]
    if not any(term.is_shown and term.is_telling for term in asked):
        asked = [term._replace(is_telling=True) for term in asked]
    terms += asked or [term for word in dict.fromkeys(words) for term in _keyword(word, wording)]
    lean = next((lens for lens, cue in wording["leans"].items() if re.search(cue, rest)), None)
    return Query(terms, excluded, filters, lean, bool(asked), rest)


def _keyword(word: str, wording: Wording) -> Iterator[Term]:
    forms = _inflections(word, wording)
    if re.search(r".[a-z]$", word):
        # The start of a word matches, and the whole word ranks higher.
        starts = (*forms, Spelling(word, is_prefix=True))
        yield Term(starts, _PREFIX_WEIGHT, is_required=True, word=word)
        yield Term(forms, 1 - _PREFIX_WEIGHT, is_shown=False)
    else:
        yield Term(forms, is_required=True, word=word)


def _question_terms(text: str, wording: Wording) -> Iterator[Term]:
    text, fillers = re.sub(wording["asking"], " ", text), wording["fillers"]
    light = wording["light"]
    for unit in _UNITS.findall(text):
        if unit in fillers or _HIRAGANA.match(unit):
            continue
        forms = _inflections(unit, wording)
        word = unit if _ONE_WORD.fullmatch(unit) else None
        weight = 1.0 if unit.isascii() else 0.5 if len(unit) == 1 else 0.7
        if any(form.text in light for form in forms):
            yield Term(forms, weight * _LIGHT_WEIGHT, is_telling=False)
        elif root := re.fullmatch(wording["root"], unit):
            # "Deletion" finds "delete", and the word itself ranks higher.
            yield Term((*forms, Spelling(root[1], is_prefix=True)), _PREFIX_WEIGHT, word=word)
            yield Term(forms, 1 - _PREFIX_WEIGHT, is_shown=False)
        else:
            yield Term(forms, weight, word=word)
    for bracketed in _BRACKETED.findall(text):
        if phrase := "".join(bracketed).strip():
            yield Term((Spelling(phrase),), 0.5)
    for compound in _COMPOUND.findall(text):
        yield Term((Spelling(compound),))
    # Words that stand together in the question count again where they stand together.
    for first, second in _WORD_PAIR.findall(text):
        if first not in fillers and second not in fillers:
            forms = tuple(Spelling(f"{first} {f.text}") for f in _inflections(second, wording))
            yield Term(forms, 0.5, is_shown=False)
    # Japanese has no spaces, so parts of a long word, and a word with its ending, count too.
    # In Chinese and Korean, nothing else tells where a word ends.
    are_words = not _KANA.search(text)
    for pair in _PAIR.findall(text):
        if pair not in fillers:
            weight = (0.3, 0.25, 0.15)[len(_HIRAGANA.findall(pair))]
            yield Term((Spelling(pair),), weight, is_shown=are_words, is_telling=pair not in light)


def _inflections(word: str, wording: Wording) -> tuple[Spelling, ...]:
    def rewrite(words: list[str], rules: list[list[str]]) -> list[str]:
        found = ((re.match(pattern, w), into) for w in words for pattern, into in rules)
        return words + [match.expand(into.replace("$", "\\")) for match, into in found if match]

    words = [word]
    if re.fullmatch(r"[a-z]{3,}", word):
        words = rewrite(words, wording["stems"])
        words += [w for group in wording["irregular"] if set(group) & set(words) for w in group]
        words = rewrite(words, wording["forms"])
    elif _HANGUL.search(word):
        words = rewrite(words, wording["particles"])
    return tuple(map(Spelling, dict.fromkeys(words)))


def probes(spelling: Spelling) -> Iterator[tuple[int, int, int]]:
    """Yield (offset, lowest key, key past the highest). The text stands where all of them do."""
    text = spelling.text
    codes = [
        max(SPACE, c if c <= 0xFFFF else ASTRAL_BASE + c % ASTRAL_SLOTS) for c in map(ord, text)
    ]
    for word in re.finditer(rf"[a-z]{{1,{WORD_LETTERS}}}", text):
        key = 0
        for letter in word[0]:
            key = key * 27 + ord(letter) - 96
        width = 27 ** (WORD_LETTERS - len(word[0]))
        low = WORD_BASE + key * width
        yield (
            word.start(),
            low,
            low + (width if spelling.is_prefix and word.end() == len(text) else 1),
        )
    covered = 0
    for place, code in enumerate(codes):
        before_space = codes[place + 1 : place + 2] == [SPACE]
        if code == SPACE or "a" <= text[place] <= "z" or (place < covered and not before_space):
            continue
        if place + 1 == len(codes):
            if not place or codes[place - 1] == SPACE:
                yield place, code << 16, (code + 1) << 16
                continue
            place -= 1
        key = codes[place] << 16 | codes[place + 1]
        yield place, key, key + 1
        covered = place + 2
