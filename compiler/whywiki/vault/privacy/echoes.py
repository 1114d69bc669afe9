"""The words of a private span, where a reply, a tool or a title says them again."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from whywiki.vault.privacy.masking import SECRET

_HAN = "\u3005\u3400-\u9fff\uac00-\ud7af"  # with Hangul: a token is one character of these
_KATAKANA = "\u30a1-\u30fa\u30fc\uff66-\uff9f"
_TOKEN = re.compile(
    rf"(?P<han>[{_HAN}])|(?P<katakana>[{_KATAKANA}]{{2,}})"
    rf"|(?P<number>\d+(?:[,.]\d+)+)|[^\W_{_HAN}{_KATAKANA}\u3040-\u309f]+"
)
_ADDRESSED = re.compile(rf"([{_HAN}])([{_HAN}])(?:さん|くん|様|氏|社|部長|課長|先生)")
_MASKS_IN_A_ROW = re.compile(rf"{re.escape(SECRET)}(?:[ _-]?{re.escape(SECRET)})+")
# These tell nothing by themselves, and a sentence without its "not" would say the opposite.
_PLAIN_WORDS = frozenset(
    """about after again all also and any are because been before being both but can cannot could
    did didn does doesn doing don done each for from had has have her here him his how into isn its
    just let like may more most much must never new nor not now off once one only other our out over
    own please same shall she should some such than that the their them then there these they this
    those too two under until use very via was wasn were what when where which while who whom why
    will with without won would yes yet you your am an as at be by do go he if in is it me my no of
    ok on or so to up us we ll re ve masked email user
    private publish true false title tags""".split()
)
_SHORT_SPAN_TOKENS = 24
_RUN = 3  # so many of a long span's telling words in a row are a repetition


class _Token(NamedTuple):
    key: str
    start: int
    end: int
    is_han: bool
    is_name: bool  # it has a capital or a digit, or is in katakana


Gram = tuple[str, ...]


class Echoes:
    """Each telling word of a short span counts. Of a long one, its names, numbers and phrases do.

    Words that the person also said in the open are not private.
    """

    def __init__(self, spans: Sequence[str], in_the_open: str) -> None:
        self._grams: set[Gram] = set()
        self._capitalised: set[Gram] = set()  # perhaps only because they open a sentence
        self._whole: set[str] = set()  # spans with no telling word, such as a name in hiragana
        for span in spans:
            self._add(span)
        self._whole = {words for words in self._whole if words not in in_the_open}
        self._unread = iter(in_the_open.split("\n\n"))

    def _add(self, span: str) -> None:
        tokens = _tokens(span)
        if not tokens and not (words := span.strip()).isascii() and len(words) > 1:
            self._whole.add(words)
        is_short = len(tokens) <= _SHORT_SPAN_TOKENS
        self._grams.update(_ADDRESSED.findall(span))
        for gram, first, _ in _grams(tokens):
            if is_short or len(gram) == _RUN:
                self._grams.add(gram)
            elif first.is_name and _opens_sentence(span, first):
                self._capitalised.add(gram)
            elif first.is_name:
                self._grams.add(gram)

    def are_in(self, text: str) -> bool:
        """Tell whether the text repeats any of the words."""
        return self.masked(text) != text

    def masked(self, text: str) -> str:
        """Put a mask in the place of each repetition."""
        for words in sorted(self._whole):
            text = text.replace(words, SECRET)
        if not self._grams and not self._capitalised:
            return text
        tokens = _tokens(text)
        found = []
        for gram, first, place in _grams(tokens):
            if self._is_private(gram, first):
                found.append((gram, first, place))
        self._forget_if_open({gram for gram, _, _ in found})
        repeated = set()
        for gram, first, place in found:
            if self._is_private(gram, first):
                repeated.update(tokens[place : place + len(gram)])
        if not repeated:
            return text
        pieces, position = [], 0
        for token in filter(repeated.__contains__, tokens):
            pieces += [text[position : token.start], SECRET]
            position = token.end
        return _MASKS_IN_A_ROW.sub(SECRET, "".join(pieces) + text[position:])

    def _is_private(self, gram: Gram, first: _Token) -> bool:
        return gram in self._grams or (first.is_name and gram in self._capitalised)

    def _forget_if_open(self, wanted: set[Gram]) -> None:
        """Read on in the open text, which may be long, only until it has shown all of these."""
        while wanted and (paragraph := next(self._unread, None)) is not None:
            said = {gram for gram, _, _ in _grams(_tokens(paragraph))}
            self._grams -= said
            self._capitalised -= said
            wanted -= said


def is_cut_from(title: str, hidden: Iterable[str], shown: str) -> bool:
    """Tell whether a title, perhaps cut in mid-word, is a piece of hidden text and of no other."""
    piece = _letters(title)
    return (
        bool(piece) and any(piece in _letters(t) for t in hidden) and piece not in _letters(shown)
    )


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _tokens(text: str) -> list[_Token]:
    tokens = []
    for found in _TOKEN.finditer(text):
        word, is_han = unicodedata.normalize("NFKC", found[0]), found.lastgroup == "han"
        key = word.casefold().replace(",", "")
        if is_han or (len(key) > 1 and key not in _PLAIN_WORDS):
            is_name = not is_han and not (word.isalpha() and word.islower())
            tokens.append(_Token(key.removesuffix("s"), *found.span(), is_han, is_name))
    return tokens


def _grams(tokens: list[_Token]) -> Iterator[tuple[Gram, _Token, int]]:
    """Each word, pair of Han characters and run, with its first token and that token's place."""
    keys = tuple(token.key for token in tokens)
    for place, token in enumerate(tokens):
        if not token.is_han:
            yield keys[place : place + 1], token, place
        elif place + 1 < len(tokens) and tokens[place + 1].start == token.end:
            yield keys[place : place + 2], token, place
        if place + _RUN <= len(tokens):
            yield keys[place : place + _RUN], token, place


def _opens_sentence(text: str, token: _Token) -> bool:
    before = text[max(0, token.start - 4) : token.start].rstrip(" #*-")
    return text[token.start].isupper() and before[-1:] in ("", "\n", ".", "!", "?")
