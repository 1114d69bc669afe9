"""The words of a claim, less their endings, for telling when two claims are one."""

import re
from functools import lru_cache
from typing import NamedTuple

from whywiki.search.analysis import fold

ENDINGS = "ions?|ments?|ings?|ie[sd]|ed|es|ly|s|e|y"
_ENDING = re.compile(rf"(?<=[a-z]{{3}})(?!(?<=s)s$)(?:(?<=is|ur|nt|rm|rv)ations?|{ENDINGS})$")
_DOUBLED = re.compile(r"(?<=..)([b-rt-z])\1$")
_READ_CHARS = 1000
_WORD = re.compile(
    r"[a-z]+(?:\+\+|#)?|\d+(?:\.\d+)?|[<>≤≥]"
    r"|[ァ-ヺー]+|[一-鿿々]+|[ぁ-ゖ]+|[^\W\dぁ-鿿a-z_]+"
)
_FILLERS = frozenset(
    "a always an and are as at be been being by can could did do does for from had has have i in "
    "is it its may might must of on our please really shall should so that the their them then "
    "there these they this those to very was we were will would you your s 必 常 必要".split()
)
_GRAMMAR = re.compile(
    r"^[はがをにでとのもへ]|ましょう|でしょう|だろう|ください|かもしれ|こと|はず|べき|よう|です|ます|ました"
    r"|する|すれば|すると|して|した|され|である|ある|いる|なる|なり|れば|たら|[はがをにでとのもだるたてばずし]$"
)
_NEGATION = re.compile(
    r"\b(?:not|no|never|cannot|avoid)\b|(?:\bca|\bwo)?n['’]t\b|^(?:stop|skip|quit)\b"
    r"|(?:てはいけ|てはなら|べきで|必要は)は?(?:ない|ません|ありません)"
    r"|(?:(?:の|こと)?[はを]|(?<=[ァ-鿿]))(?:禁止|厳禁|不要|避ける|やめる)(?:だ|です|こと|べき)?。?$"
    r"|(?<![少危])(?:ない|ません|なかった)(?=こと|よう|で|はず|だろう|方|ほう|[。.\s]|$)|(?<=る)な。?$"
)


class Claim(NamedTuple):
    terms: tuple[str, ...]  # in order, since "A beats B" is not "B beats A"
    is_negated: bool


@lru_cache(100_000)
def stem(word: str) -> str:
    """Crude, but the same for the forms of one word."""
    once = _ENDING.sub("", word.replace("iz", "is"))
    return _DOUBLED.sub(r"\1", _ENDING.sub("", once))


@lru_cache(100_000)
def _term(word: str) -> str:
    if "ぁ" <= word[0] <= "ゖ":
        word = _GRAMMAR.sub("", word)
        return word if len(word) > 1 else ""
    word = "use" if word in ("using", "used") else word  # too short for `stem`
    return "" if word in _FILLERS else stem(word.rstrip("ー"))


@lru_cache(20_000)
def claim_of(text: str) -> Claim:
    plain, negations = _NEGATION.subn(" ", fold(text[:_READ_CHARS]))
    terms = tuple(filter(None, map(_term, _WORD.findall(plain))))
    return Claim(terms or (text,), negations % 2 == 1)
