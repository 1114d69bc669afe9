"""The phrases of one record that could name a subject."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from string import ascii_letters

from msgspec import Struct

from whywiki.knowledge.fillers import ENGLISH, JAPANESE
from whywiki.knowledge.names import mention, topic_key
from whywiki.model import SPOKEN, Record
from whywiki.vault.origin import infer_source

_SAMPLE_CHARS = 3000  # per record, shared by its turns: subjects are named early
_MIN_TURN_SAMPLE_CHARS = 200
_SHORT_CHARS = 2000  # in so short a record, even one mention of a word means something
_MAX_PHRASES = 30

_KANJI, _KATAKANA = "[一-鿿々]", "[ァ-ヺー]"
_REST = r"[A-Za-z0-9]*+(?:[.-][A-Za-z][A-Za-z0-9]*+)*+(?:\+\+|#)?"
_WORD = rf"[A-Za-z]{_REST}"
_SINGLE = re.compile(rf"{_KANJI}{{2,}}|{_KATAKANA}{{2,}}|{_WORD}")
# Each of these opens with a plain class, so that `re` skips quickly to where it can match.
_JAPANESE_WORDS = [re.compile(f"{script}{script}+") for script in (_KANJI, _KATAKANA)]
_LATIN_RUN = re.compile(r"[!-~][ -~]+")
# Two capitalised words, as in Web Push, may be one name. Addresses, paths and tags are passed over.
_LATIN_WORD = re.compile(
    rf"/[!-~]*|```\w+|\[(?:masked|email|user)\]|<[\w/-]+>|[A-Z]{_REST}(?: [A-Z]{_REST})?|{_WORD}"
)
_NAME = re.compile(
    rf"[A-Z](?:(?<=[a-z,ぁ-ん、] [A-Z])|(?<=[\[ぁ-ん、][A-Z])){_REST}(?: [A-Z]{_REST})?"
)
# Tools in lower case show themselves as commands, and as in "with jq".
_TOOL = re.compile(r"(?:`|\n\$ | (?:in|with|using|via) )([a-z][a-z0-9]+)(?=[`.,\n]| [^=])")
_TITLE_PAIR = re.compile(
    rf"(?<![一-鿿々ァ-ヺーA-Za-z0-9.-])(?=({_WORD} {_WORD}"
    rf"|{_KANJI}{{2,}}{_KATAKANA}{{2,}}|{_KATAKANA}{{2,}}{_KANJI}{{2,}}))"
)
_COMMAND = re.compile(r"`(?<![\w`]`)[\w.@~-]+[ /][^`\n]*`", re.A)
_ADDRESS = re.compile(r"[!-~]*/[!-~]*/[!-~]*")
_IDENTIFIER = re.compile(
    r"^\W|\d.*[a-z].*\d|\d{3}|^[a-z]\d+$|\.(?:md|txt|jsonl?|ya?ml|tsx?|py|png|com|org)$"
)
_CODE_LANGUAGE = re.compile(r"```([a-z]+)")
_LANGUAGE_NAMES = {
    written: name
    for name, spellings in {
        "Go": "go golang",
        "JavaScript": "js jsx javascript",
        "Python": "py python",
        "Ruby": "rb ruby",
        "Shell": "bash sh shell zsh",
        "SQL": "sql",
        "TypeScript": "ts tsx typescript",
    }.items()
    for written in spellings.split()
}
# A link to a note names a subject, unless it is a file, a day or a session.
_SUBJECT_NOTE = re.compile(r"(?!.*(?:\d{4}|\.\w+$|[0-9a-f]{8}))[^_]{2,30}")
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
    is_tag: bool = False  # or anything else by which a person filed the record
    is_name: bool = False  # used as one in running text
    is_language: bool = False  # of a code block


def phrases_of(record: Record, links: Iterable[str], wanted: Iterable[str]) -> dict[str, Phrase]:
    """Keyed so that spelling variants meet. `wanted` are looked for in the whole record."""
    spoken = [turn.text for turn in record.turns if turn.role in SPOKEN] or [""]
    if not record.is_transcript and spoken[0].startswith("# "):
        spoken[0] = spoken[0].partition("\n")[2]
    share = max(_MIN_TURN_SAMPLE_CHARS, _SAMPLE_CHARS // len(spoken))
    sample = "\n".join([_opening(text, share) for text in spoken])
    # What an agent runs and touches on the way is not what the session is about.
    sample = _COMMAND.sub(" ", sample) if record.is_transcript else sample
    phrases = _in_text(sample, counts_one_mention=not record.is_transcript or len(spoken) <= 4)
    title = _ADDRESS.sub(" ", unicodedata.normalize("NFKC", record.title))
    for name in _TITLE_PAIR.findall(title):
        key = _key(name)
        if key and (key in phrases or _is_pair(*_SINGLE.findall(name))):
            title = title.replace(name, " ") if key in phrases else title
            phrases.setdefault(key, Phrase(name, sample.count(name))).in_title = True
    for name in _SINGLE.findall(title):
        if key := _key(name):
            phrases.setdefault(key, Phrase(name, sample.count(name))).in_title = True
    for name in _labels(record, links):
        if key := topic_key(name):
            phrases.setdefault(key, Phrase(name)).is_tag = True
    for name in wanted:
        if count := sum(len(mention(name).findall(text)) for text in (title, *spoken)):
            phrase = phrases.setdefault(topic_key(name), Phrase(name))
            phrase.count, phrase.in_title = count, bool(mention(name).search(title))
    return phrases


def _is_pair(first: str, second: str) -> bool:
    return bool(_key(first) and (_key(second) or (second.endswith("ing") and len(second) > 6)))


def _opening(text: str, size: int) -> str:
    """Without the word that the cut would break."""
    return text if len(text) <= size else text[:size].rstrip(ascii_letters)


def _in_text(sample: str, *, counts_one_mention: bool) -> dict[str, Phrase]:
    latin = "\n".join(_LATIN_RUN.findall(sample))
    counts = Counter(_LATIN_WORD.findall(latin))
    for script in _JAPANESE_WORDS:
        counts.update(script.findall(sample))
    names = {word for name in _NAME.findall(sample) for word in (name, *name.split())}
    names.update(_TOOL.findall(f"{latin}\n"))
    for pair in [name for name, count in counts.items() if " " in name and count == 1]:
        counts.update(pair.split())
    phrases: dict[str, Phrase] = {}
    for name, count in counts.most_common():
        if count == 1 and not (
            counts_one_mention and name.isascii() and (name in names or len(sample) < _SHORT_CHARS)
        ):
            continue
        if (key := _key(name)) and (key in phrases or len(phrases) < _MAX_PHRASES or name in names):
            phrase = phrases.setdefault(key, Phrase(name))
            phrase.count += count
            phrase.is_name |= name in names
    for written in dict.fromkeys(_CODE_LANGUAGE.findall(sample)):
        name = _LANGUAGE_NAMES.get(written, written)
        if key := topic_key(name) if written in _LANGUAGE_NAMES else _key(name):
            phrase = phrases.setdefault(key, Phrase(name))
            phrase.is_language = True
            phrase.count += phrase.count > 0  # the code bears out what the prose names
    return phrases


def _labels(record: Record, links: Iterable[str]) -> list[str]:
    """Subjects that a person named. A converter's tag for its source is none."""
    named = [tag for tag in record.tags if not (record.is_transcript and infer_source("", [tag]))]
    named += [v.strip("[]") for k in ("project", "topics") for v in record.properties.get(k, ())]
    notes = (link.partition("#")[0].rpartition("/")[2].removesuffix(".md") for link in links)
    named += [name.strip() for name in notes if _SUBJECT_NOTE.fullmatch(name)]
    return [name for name in named if "[" not in name]


@lru_cache(200_000)
def _key(name: str) -> str | None:
    word = name.lower()
    if word in _FILLERS:
        return None
    return (
        None
        if (_is_latin_noise if word.isascii() else _is_japanese_noise)(name)
        else topic_key(name)
    )


def _is_latin_noise(name: str) -> bool:
    first, _, second = name.partition(" ")
    # The Queue, Please Check; but not VS Code.
    opens_with_filler = first.lower() in _FILLERS and not first.isupper()
    return (
        not 1 < len(name) <= 30
        or bool(_IDENTIFIER.search(name.lower()))
        or (opens_with_filler and (len(first) < 5 or second.lower() in _FILLERS))
    )


def _is_japanese_noise(word: str) -> bool:
    is_fragment = word[0] in "ーッンャュョ々`" or word[-1] in "的様下頂致" or len(word) > 12
    is_two_kana = len(word) == 2 and word[0] < "一"
    # Such as 確認済 and 再実行.
    return is_fragment or is_two_kana or word[:-1] in JAPANESE or word[1:] in JAPANESE
