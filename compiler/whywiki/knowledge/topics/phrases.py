"""The words of one record, and how it uses each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import chain
from operator import itemgetter
from string import ascii_letters, digits

from msgspec import Struct

from whywiki.knowledge.episodes.model import SUMMARIES, Episode
from whywiki.knowledge.topics import word_tally as use
from whywiki.knowledge.topics.names import mention, topic_key
from whywiki.knowledge.topics.word_tally import WordTally
from whywiki.knowledge.topics.words import (
    LANGUAGES,
    REST,
    WORD,
    inner_words,
    number_of,
    word_number,
)
from whywiki.model import SPOKEN, Record
from whywiki.vault.origin import infer_source

_NOTE_CHARS, _SESSION_CHARS = 8000, 2000  # a session's is shared by its turns
_MIN_TURN_CHARS = 160
_CHARS_PER_STEP = 100  # more for a session in which more was done
_LEAD_CHARS = 270
_MAX_SESSION_WORDS = 40
_DWELT_ON = 3  # mentions

_KANJI, _KATAKANA = "[一-鿿々]", "[ァ-ヺー]"
# Neither a counter (3番目), nor the stem of a verb or an adjective (手伝う, 複雑な).
_KANJI_WORD = (
    rf"{_KANJI}(?<![0-9０-９一-鿿々].){_KANJI}++(?![いうえきくけっみめりるれわ]|な(?![どらのし]))"
)
# Each of these opens with a plain class, so that `re` skips quickly to where it can match.
_JAPANESE_WORDS = [re.compile(_KANJI_WORD), re.compile(f"{_KATAKANA}{_KATAKANA}+")]
_PAIR = re.compile(rf"[A-Z](?<![\w./-].){REST} [A-Z]{REST}", re.A)
_NUMBER = r" #?\d++(?!\.\d)"
_NAME = re.compile(
    rf"([A-Z](?:(?<=[a-z,ぁ-ん、] [A-Z])|(?<=[\[ぁ-ん、][A-Z])){REST}(?: [A-Z]{REST})?)"
    rf"({_NUMBER})?"
)
# Tools in lower case show themselves as commands, and as in "with jq".
_TOOL = re.compile(r"(?:`|\n\$ | (?:in|with|using|via) )([a-z][a-z0-9]+)(?=[`.,\n]| [^=])")
_NUMBERED_WORD = re.compile(rf"([A-Z][a-z]++){_NUMBER}")
_LATIN = bytes(c if chr(c) in f"{ascii_letters}{digits}.+#/_@-" else 32 for c in range(256))
_MARKUP = re.compile(r"```\w+|\[(?:masked|email|user)\]|<[\w/-]+>")
_TITLE_WORD = re.compile(rf"{_KANJI_WORD}|{_KATAKANA}{{2,}}|{WORD}")
_TITLE_PAIR = re.compile(
    rf"(?<![一-鿿々ァ-ヺーA-Za-z0-9.-])(?=(({WORD}) ({WORD})"
    rf"|({_KANJI}{{2,}})({_KATAKANA}{{2,}})|({_KATAKANA}{{2,}})({_KANJI}{{2,}})))"
)
_COMMAND = re.compile(r"`(?<![\w`]`)[\w.@~-]+[ /][^`\n]*`", re.A)
_ADDRESS = re.compile(r"(?<![!-~])(?:[!-.0-~]*+/){2}[!-~]*")
_PAUSE = re.compile("[\n、。,]")
_LANGUAGE_NAMES = frozenset(LANGUAGES.values())  # Go is no filler
_HOST = re.compile(r"://([\w.-]+)", re.A)
_CODE_LANGUAGE = re.compile(r"```([a-z]+)")
_HEADING_PART = re.compile(r"#[^#\s].*")  # of a link; not the sign in `[[C#]]`
# A link to a note names a subject, unless it is a file, a day or a session.
_SUBJECT_NOTE = re.compile(r"(?!.*(?:\d{4}|\.\w+$|[0-9a-f]{8}))[^_]{2,30}")


class Phrases(Struct, array_like=True, gc=False):
    """Packed, since those of the whole vault are held at once."""

    rows: bytes  # 64 bits a word: its number, then 8 for its count and 8 for its uses
    spellings: str  # a line for each row with a `SPELT` use
    is_session: bool


def phrases_of(
    record: Record, links: Iterable[str], wanted: Iterable[str], episodes: Iterable[Episode] = ()
) -> Phrases:
    """`wanted` are looked for in the whole record, and other words in how its turns begin."""
    spoken = [turn.text for turn in record.turns if turn.role in SPOKEN] or [""]
    if not record.is_transcript and spoken[0].startswith("# "):
        spoken[0] = spoken[0].partition("\n")[2]
    size = _SESSION_CHARS if record.is_transcript else _NOTE_CHARS
    size += _CHARS_PER_STEP * (len(record.turns) - len(spoken))
    sample = "\n".join([_opening(t, max(_MIN_TURN_CHARS, size // len(spoken))) for t in spoken])
    title = _ADDRESS.sub(" ", unicodedata.normalize("NFKC", record.title))
    tally, inner = WordTally(), set[int]()
    if record.is_transcript:
        # What an agent runs and touches on the way is not what the session is about.
        sample, title = _COMMAND.sub(" ", sample), _COMMAND.sub(" ", title)
    else:
        inner = inner.union(*map(inner_words, set(_latin(sample).split())))
        tally.mark(use.HOST, chain(*map(inner_words, _HOST.findall(sample))))
    _read_text(sample, tally, is_note=not record.is_transcript)
    _read_title(title, sample, tally)
    _read_summaries(episodes, tally)
    for name in _labels(record, links):
        tally.name(use.TAG, name, number_of(name))
    for name in wanted:
        if count := sum(len(mention(name).findall(text)) for text in (title, *spoken)):
            tally.name(
                use.NAME | use.TITLE * bool(mention(name).search(title)),
                name,
                number_of(name),
                count,
            )
    return Phrases(*tally.packed(inner), record.is_transcript)


def _opening(text: str, size: int) -> str:
    """Without the word that the cut would break."""
    return text if len(text) <= size else text[:size].rstrip(ascii_letters)


def _latin(text: str) -> str:
    """Everything else becomes spaces."""
    return text.encode("ascii", "replace").translate(_LATIN).decode()


def _words(text: str) -> list[str]:
    words = _latin(text).replace(". ", " ").rstrip(".").split()
    for pattern in [_PAIR] if text.isascii() else [_PAIR, *_JAPANESE_WORDS]:
        words += pattern.findall(text)
    return words


def _read_text(sample: str, tally: WordTally, *, is_note: bool) -> None:
    """A word counts from two mentions. In a note, one is enough for a word of a to z."""
    text = _MARKUP.sub(" ", sample)
    pause = _PAUSE.search(text, _LEAD_CHARS, 2 * _LEAD_CHARS)
    end = pause.end() if pause else len(_opening(text, 2 * _LEAD_CHARS))
    lead = _words(text[:end])
    counts = Counter(lead + _words(text[end:]))
    repeated = [pair for pair in counts.items() if pair[1] > 1]
    repeated.sort(key=itemgetter(1), reverse=True)
    tally.count(repeated if is_note else repeated[:_MAX_SESSION_WORDS])
    if is_note:
        tally.count((w, 1) for w, n in counts.items() if n == 1 and w.isascii() and " " not in w)
    for pair, count in repeated:
        if " " in pair and word_number(pair):  # Web Push is about neither the web nor pushing
            tally.count((word, -count) for word in pair.split())
    leading = [
        word for word in dict.fromkeys(lead) if is_note or counts[word] > 1 or word.istitle()
    ]
    tally.mark(use.LEAD, map(word_number, leading))
    names = _NAME.findall(text)
    tally.mark(use.NUMBERED, [word_number(name) for name, numbered in names if numbered])
    for name in dict.fromkeys([name for name, _ in names] + _TOOL.findall(f"{text}\n")):
        for word in [name, *name.split()] if " " in name and counts[name] == 1 else [name]:
            if number := number_of(word) if word in _LANGUAGE_NAMES else word_number(word):
                tally.name(use.NAME, word, number, 1)
    for written in dict.fromkeys(_CODE_LANGUAGE.findall(sample)):
        name = LANGUAGES.get(written, written)
        tally.name(
            use.LANGUAGE, name, number_of(name) if written in LANGUAGES else word_number(name)
        )


def _read_title(title: str, sample: str, tally: WordTally) -> None:
    tally.mark(use.TITLE_PART, chain(*map(inner_words, _latin(title).split())))
    tally.mark(use.NUMBERED, map(word_number, _NUMBERED_WORD.findall(title)))
    for name, *words in _TITLE_PAIR.findall(title):
        first, second = filter(None, words)
        is_pair = word_number(second) or (second.endswith("ing") and len(second) > 6)
        is_repeated = tally.counts.get(number := word_number(name), 0) > 0
        if number and (is_repeated or (word_number(first) and is_pair)):
            title = title.replace(name, " ") if is_repeated else title
            tally.name(use.TITLE, name, number, sample.count(name))
    for name in _TITLE_WORD.findall(title):
        tally.name(use.TITLE, name, word_number(name), name in sample)


def _read_summaries(episodes: Iterable[Episode], tally: WordTally) -> None:
    """A word that the session dwells on counts as in its title, if a commit or a plan has it."""
    for episode in episodes:
        for name in _TITLE_WORD.findall(episode.title) if episode.title_source in SUMMARIES else ():
            if tally.counts.get(number := word_number(name), 0) >= _DWELT_ON:
                tally.name(use.TITLE, name, number)


def _labels(record: Record, links: Iterable[str]) -> list[str]:
    """Subjects that a person named. A converter's tag for its source is none."""
    named = [tag for tag in record.tags if not (record.is_transcript and infer_source("", [tag]))]
    named += [v.strip("[]") for k in ("project", "topics") for v in record.properties.get(k, ())]
    notes = (_HEADING_PART.sub("", link).rpartition("/")[2].removesuffix(".md") for link in links)
    named += [name.strip() for name in notes if _SUBJECT_NOTE.fullmatch(name)]
    return [" ".join(name.split()) for name in named if "[" not in name and topic_key(name)]
