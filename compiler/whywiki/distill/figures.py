"""Finding a number or a date in a sentence that its sources do not hold, in any spelling."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from whywiki.distill.free_words import is_month, month_names, number_words, scales, units
from whywiki.text.cues import Cue

_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_TENTHS = re.compile(r"(?<![\d.])(\d)割")
_MYRIADS = re.compile(r"(?<![\d.])(\d{1,4})万(\d{1,4})(千)?")  # as in 1万8千
_KANJI_DIGITS = "〇一二三四五六七八九"
_KANJI_TENS = {"十": 10, "百": 100, "千": 1000}
_IDIOM = Cue("summaries.no_number", flags=re.I)
_CLOCK = re.compile(r"(?<!\d)(\d{1,2})(?::\d\d(?!\d)|時(?!間))")


class _Figure(NamedTuple):
    written: str
    value: Decimal | str  # a version such as 1.2.3, or a word such as "half", stays text
    unit: str


class _Date(NamedTuple):
    year: int | None
    month: int | None
    day: int | None

    def is_within(self, other: "_Date") -> bool:
        return all(ours in (None, theirs) for ours, theirs in zip(self, other, strict=True))


def absent_figure(sentence: str, source: str, days: Sequence[str]) -> str | None:
    """Return a figure that is not in `source`. A date may also be one of the entries' `days`."""
    text, source = _normal(sentence), _normal(source)
    dates = [_date(found) for found in _dates().finditer("\n".join([source, *days]))]
    for found in _dates().finditer(text):
        is_known = any(map(_date(found).is_within, dates))
        if not is_known and found[0] not in source:
            return found[0]
    held: dict[Decimal | str, set[str]] = {}
    for figure in _figures(source, is_source=True):
        held.setdefault(figure.value, set()).add(figure.unit)
    years = {Decimal(date.year) for date in dates if date.year}
    for written, value, unit in _figures(_dates().sub(" ", text), is_source=False):
        if value in years:
            continue
        theirs = held.get(value)
        if not theirs:
            return written
        # The source may name a unit in a way that is not listed, but a percentage is always marked.
        may_be_unlisted = "" in theirs and unit != "%"
        if unit and unit not in theirs and not may_be_unlisted:
            return written
    return None


def _normal(text: str) -> str:
    text = _THOUSANDS.sub("", unicodedata.normalize("NFKC", text))
    text = _TENTHS.sub(r"\g<1>0%", text)
    return _MYRIADS.sub(_in_digits, text)


def _in_digits(myriads: re.Match[str]) -> str:
    rest = int(myriads[2]) * 1000 if myriads[3] else int(myriads[2])
    return str(int(myriads[1]) * 10_000 + rest)


@cache
def _dates() -> re.Pattern[str]:
    month = rf"\b(?:{'|'.join(month_names())})\b"
    day, year = r"\d{1,2}(?!\d)(?:st|nd|rd|th)?", r"(?:19|20)\d\d(?!\d)"
    forms = (
        rf"(?<![\d.]){year}[-/]\d\d?(?:[-/]\d\d?)?(?!\d)",
        rf"(?:{year} ?年 ?)?(?<!\d)\d\d? ?月(?: ?\d\d? ?日)?",
        rf"(?<![\d.]){day} (?:of )?{month}(?:,? {year})?",
        rf"{month}(?: {day}(?![.:]\d))?(?:,? {year})?",
    )
    return re.compile("|".join(forms), re.A)


def _date(found: re.Match[str]) -> _Date:
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    year = next((number for number in numbers if number > 99), None)
    rest = [month_names()[word] for word in re.findall("[A-Za-z]+", found[0]) if is_month(word)]
    rest += [number for number in numbers if number <= 99]
    return _Date(year, rest[0], rest[1] if len(rest) > 1 else None)


@cache
def _figure() -> re.Pattern[str]:
    def either(words: Sequence[str]) -> str:
        ordered = sorted(words, key=len, reverse=True)
        return "|".join(re.escape(w) + ("(?![a-z])" if w[-1].isalpha() else "") for w in ordered)

    spelled = either(list(number_words()))
    return re.compile(
        rf"(?P<number>\d{{1,30}}(?:\.\d{{1,30}}){{0,5}}|[{_KANJI_DIGITS}十百千]{{1,20}}"
        rf"|(?<![a-z])(?:{spelled})(?:-(?:{spelled}))?)"
        rf"(?: ?(?P<scale>{either(list(scales()))}))?(?:[ -]?(?P<unit>{either(list(units()))}))?",
        re.I | re.A,
    )


def _figures(text: str, *, is_source: bool) -> Iterator[_Figure]:
    """Yield a text's figures: every reading of a source's, and only the sure ones of a sentence."""
    if is_source:
        for hour in _CLOCK.findall(text):  # 15:00 is also 3 pm
            yield _Figure(hour, Decimal(int(hour) % 12), "")
    else:
        text = _IDIOM.sub(" ", text)
    for found in _figure().finditer(text):
        value = _value(found["number"].lower())
        unit = units().get((found["unit"] or "").lower(), "")
        if found["scale"] and isinstance(value, Decimal):
            if is_source:
                yield _Figure(found[0], value, "")
            value *= scales()[found["scale"].lower()]
        yield _Figure(found[0], value, unit)


def _value(number: str) -> Decimal | str:
    if number[0].isdigit():
        return Decimal(number) if number.count(".") < 2 else number
    if number[0] in _KANJI_DIGITS or number[0] in _KANJI_TENS:
        total = digits = 0
        for character in number:
            if character in _KANJI_TENS:
                total, digits = total + (digits or 1) * _KANJI_TENS[character], 0
            else:
                digits = digits * 10 + _KANJI_DIGITS.index(character)
        return Decimal(total + digits)
    values = [number_words()[word] for word in number.split("-")]
    return sum(map(Decimal, values), Decimal()) if all(map(str.isdigit, values)) else values[0]
