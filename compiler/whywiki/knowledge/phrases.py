"""The phrases of one record that could name a subject."""

import re
import unicodedata
from collections import Counter
from functools import lru_cache
from string import ascii_letters

from msgspec import Struct

from whywiki.knowledge.fillers import ENGLISH, JAPANESE
from whywiki.knowledge.names import topic_key
from whywiki.model import SPOKEN, Record
from whywiki.vault.origin import infer_source

_SAMPLE_CHARS = 3000  # per record, shared by its turns: subjects are named early
_MIN_TURN_SAMPLE_CHARS = 200
_SHORT_NOTE_CHARS = 2000  # in these, one mention of a name means something
_MAX_PHRASES = 30

_KANJI, _KATAKANA = "[一-鿿々]", "[ァ-ヺー]"
_REST = r"[A-Za-z0-9]*+(?:[.-][A-Za-z][A-Za-z0-9]*+)*+(?:\+\+|#)?"
_WORD = rf"[A-Za-z]{_REST}"
_SINGLE = re.compile(rf"{_KANJI}{{2,}}|{_KATAKANA}{{2,}}|{_WORD}")
# Two capitalised words, as in Web Push, may be one name. Addresses, paths and tags are passed over.
_TOKEN = re.compile(
    rf"{_KANJI}{{2,}}|{_KATAKANA}{{2,}}|/[!-~]*|\[(?:masked|email|user)\]|<[\w/-]+>"
    rf"|[A-Z]{_REST}(?: [A-Z]{_REST})?|{_WORD}"
)
_NAME = re.compile(
    rf"[A-Z](?:(?<=[a-z,ぁ-ん、] [A-Z])|(?<=[\[ぁ-ん、][A-Z])){_REST}(?: [A-Z]{_REST})?"
)
_TITLE_PAIR = re.compile(
    rf"(?<![一-鿿々ァ-ヺーA-Za-z0-9.-])(?=({_WORD} {_WORD}"
    rf"|{_KANJI}{{2,}}{_KATAKANA}{{2,}}|{_KATAKANA}{{2,}}{_KANJI}{{2,}}))"
)
_ADDRESS = re.compile(r"[!-~]*/[!-~]*/[!-~]*")
_IDENTIFIER = re.compile(
    r"^\W|\d.*[a-z].*\d|\d{3}|^[a-z]\d+$|\.(?:md|txt|jsonl?|ya?ml|tsx?|py|png|com|org)$"
)
_CODE_LANGUAGE = re.compile(r"```([a-z]+)")
_LANGUAGE_NAMES = {
    **dict.fromkeys(("js", "jsx", "javascript"), "JavaScript"),
    **dict.fromkeys(("ts", "tsx", "typescript"), "TypeScript"),
    **dict.fromkeys(("py", "python"), "Python"),
    **dict.fromkeys(("rb", "ruby"), "Ruby"),
}
_ENDINGS = (("s", ""), ("es", ""), ("ed", ""), ("ed", "e"), ("ing", ""), ("ing", "e"), ("ly", ""))
_FILLERS = JAPANESE.union(
    ENGLISH,
    (word.removesuffix(lost) + ending for word in ENGLISH for ending, lost in _ENDINGS),
    (word + word[-1] + ending for word in ENGLISH for ending in ("ed", "ing")),
    (word[:-1] + ending for word in ENGLISH if word[-1] == "y" for ending in ("ies", "ied")),
)


class Phrase(Struct, array_like=True, gc=False):
    name: str  # as written
    count: int = 0
    in_title: bool = False
    is_tag: bool = False
    is_name: bool = False  # capitalised in running text, or the language of a code block


def phrases_of(record: Record) -> dict[str, Phrase]:
    """Keyed so that spelling variants meet."""
    spoken = [turn.text for turn in record.turns if turn.role in SPOKEN]
    if not record.is_transcript and spoken[0].startswith("# "):
        spoken[0] = spoken[0].partition("\n")[2]
    share = max(_MIN_TURN_SAMPLE_CHARS, _SAMPLE_CHARS // max(1, len(spoken)))
    sample = "\n".join([_opening(text, share) for text in spoken])
    phrases = _in_text(sample)
    title = _ADDRESS.sub(" ", unicodedata.normalize("NFKC", record.title))
    for name in _TITLE_PAIR.findall(title):
        key = _key(name)
        if key and (key in phrases or _is_pair(*_SINGLE.findall(name))):
            title = title.replace(name, " ") if key in phrases else title
            phrases.setdefault(key, Phrase(name, sample.count(name))).in_title = True
    for name in _SINGLE.findall(title):
        if key := _key(name):
            phrases.setdefault(key, Phrase(name, sample.count(name))).in_title = True
    for name in _labels(record):
        if key := topic_key(name):
            phrases.setdefault(key, Phrase(name)).is_tag = True
    return phrases


def _is_pair(first: str, second: str) -> bool:
    return bool(_key(first) and (_key(second) or (second.endswith("ing") and len(second) > 6)))


def _opening(text: str, size: int) -> str:
    """Without the word that the cut would break."""
    return text if len(text) <= size else text[:size].rstrip(ascii_letters)


def _in_text(sample: str) -> dict[str, Phrase]:
    counts = Counter(_TOKEN.findall(sample))
    for pair in [name for name, count in counts.items() if " " in name and count == 1]:
        del counts[pair]
        counts.update(pair.split())
    languages = [_LANGUAGE_NAMES.get(x, x) for x in dict.fromkeys(_CODE_LANGUAGE.findall(sample))]
    counts.update(languages)
    names = {
        *languages,
        *(word for name in _NAME.findall(sample) for word in (name, *name.split())),
    }
    phrases: dict[str, Phrase] = {}
    for name, count in counts.most_common():
        if count == 1 and not name.isascii():
            continue
        if key := _key(name):
            if key in phrases:
                phrases[key].count += count
            elif len(phrases) < _MAX_PHRASES and (count > 1 or len(sample) < _SHORT_NOTE_CHARS):
                phrases[key] = Phrase(name, count)
            if name in names and key in phrases:
                phrases[key].is_name = True
    return phrases


def _labels(record: Record) -> list[str]:
    """Subjects that a person named. A converter's tag for its source is none."""
    named = [tag for tag in record.tags if not (record.is_transcript and infer_source("", [tag]))]
    for key in ("project", "topics", "categories"):
        named += [value.strip("[]") for value in record.properties.get(key, ())]
    return [name for name in named if "[" not in name]


@lru_cache(200_000)
def _key(name: str) -> str | None:
    word = name.lower()
    if word in _FILLERS:
        return None
    if word.isascii():
        is_short = len(word) < 2 or (len(word) == 2 and not name.isupper())
        first, _, second = word.partition(" ")
        is_noise = is_short or len(word) > 30 or bool(_IDENTIFIER.search(word))
        is_noise = is_noise or (first in _FILLERS and (second in _FILLERS or len(first) < 5))
    else:
        is_fragment = word[0] in "ーッンャュョ々/<" or word[-1] in "的様下頂致" or len(word) > 12
        is_short = len(word) == 2 and word[0] < "一"
        is_noise = is_fragment or is_short or word[:-1] in JAPANESE or word[1:] in JAPANESE
    return None if is_noise else topic_key(name)
