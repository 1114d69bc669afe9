"""Whether a reflection reports an observation or only a guess."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from whywiki.vault.reflections.model import Metric, Reflection
from whywiki.vault.reflections.spellings import progress_of

_READ_CHARS = 2000


def _cue(english: str, japanese: str) -> re.Pattern[str]:
    """Wordings are patterns, separated by commas, for text in lower case."""
    return re.compile(rf"\b(?:{english.replace(',', '|')})\b|{japanese.replace(',', '|')}")


_HEDGE = _cue(
    r"probabl[ey],presumably,likely,maybe,perhaps,possibly,should \w+,might,(?<!in )may(?! \d),"
    r"seem\w*,(?:will|would) (?!not)\w+,could (?:reach|cut|save|drop|fall|rise),"
    r"predict\w*,anticipat\w+,extrapolat\w+,ballpark,reckon,"
    r"appears? to,feels?,felt,i (?:think|believe|guess|expect|assume),guess\w*,assum\w+,"
    r"estimat\w+,expected to,expect(?:ing)?,expected(?=:),projected,forecast,in theory,hopefully,"
    r"un(?:measured|tested|verified),(?:not|\w+n't|never)(?: \w+)? (?:measur|test|verif|check)\w*,"
    r"no (?:measurements?|data)",
    "おそらく,恐らく,たぶん,多分,だろう,でしょう,はず,かもしれ,と思[うわいっ],気がす,ようだ,らしい,"
    "そうだ,[りき]そう,推[定測],見込[みま],見通し,(?:予[想測]|想定|見積も?り)(?![どと通よ以]),[試概]算,理論上,"
    "る予定,ではないか,体感,と考えられ,未(?:計測|測定|確認|検証),"
    "(?:計測|測定|確認|検証)(?:は|も)?(?:して|できて)い?(?:ない|ません)",
)
_OBSERVATION = _cue(
    r"no longer,no \w+s,measured,observed,confirmed,"
    r"verified,checked,counted,showed,found,saw,fell,rose,"
    r"dropped,passed,failed,returned,took,stayed,crashed,broke",
    "[くに]なった,確認し,[計実]測,"
    r"測定,観測,判明,分かった,わかった,[なわ]かった,減った,増えた,落ちた,通った",
)
_FIGURE = re.compile(r"(?<![a-z\d])\d")
_UNMEASURED = _cue(
    r"unmeasured,(?:not|\w+n't|never)(?: \w+)? measur\w*",
    "未(?:計測|測定),(?:計測|測定)(?:は|も)?(?:して|できて)い?(?:ない|ません)",
)
_NOTHING_SEEN = re.compile(
    r"\W*(?:n/?a|none|null|tbd|todo|pending|unknown|not yet|no outcome|なし|不明|未定|未実施)?\W*"
)
_CLAUSE_END = re.compile(
    r"[。、;\n]|[.,!?] "
    r"| (?:but|so|which|because|against|than|and(?= (?:will|would|should|could))) "
)
_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")

Doubt = Literal["no_outcome", "guess"]


def has_failed(entry: Reflection) -> bool:
    return progress_of(entry.status) == "failed"


def doubt(entry: Reflection) -> Doubt | None:
    """Why the entry is no evidence, if it is none."""
    if any(is_measured(metric, entry) for metric in entry.metrics):
        return None
    if _NOTHING_SEEN.fullmatch(entry.outcome[:100].lower()):
        return "guess" if entry.metrics else "no_outcome"
    return "guess" if _reading(entry.outcome).is_guess else None


def is_measured(metric: Metric, entry: Reflection) -> bool:
    """A number that the outcome only guesses at is a guess, unless the entry says otherwise."""
    if metric.measured is not None:
        return metric.measured
    reading, value = _reading(entry.outcome), abs(metric.value)
    return value in reading.stated or (reading.vouches and value not in reading.guessed)


class _Reading(NamedTuple):
    is_guess: bool  # it hedges, and reports nothing seen
    vouches: bool  # for a number that it does not give
    stated: set[float]
    guessed: set[float]


@lru_cache(1024)
def _reading(outcome: str) -> _Reading:
    text = outcome[:_READ_CHARS].lower()
    if not _HEDGE.search(text):
        return _Reading(False, True, set(), set())
    # A hedge that opens a sentence, as おそらく、 does, covers what follows it.
    clauses = _CLAUSE_END.split(re.sub(r"(らく|ぶん|多分|では|ly|be|ps|ory)[、,]", r"\1 ", text))
    plain = " ; ".join(clause for clause in clauses if not _HEDGE.search(clause))
    is_seen = bool(_OBSERVATION.search(plain))
    stated = numbers_in(plain) if is_seen or not _UNMEASURED.search(text) else set()
    return _Reading(
        not (is_seen or (stated and _FIGURE.search(plain))), is_seen, stated, numbers_in(text)
    )


def numbers_in(text: str) -> set[float]:
    """The numbers that a text writes in digits, without their signs."""
    return {float(number.replace(",", "")) for number in _NUMBER.findall(text)}
