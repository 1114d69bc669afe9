"""Finding the lexicon's wordings in a text.

A `Cue` finds where one wording stands. A `CueSet` tells in one pass which of many a sentence holds.
Neither reads or compiles anything before its first use.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from itertools import repeat
from typing import Any

from whywiki.text import lexicon
from whywiki.text.spaces import plain_spaces

_PLACE = re.compile(r"\{([a-z_]*)\}")
_QUOTED = re.compile(r'「[^「」]{4,}」|"[^"]{12,}"')
_START = re.compile(r"(?<!\[)\^")
_ONE_LINE = bytes.maketrans(b"\n", b" ")
_WHOLE_WORDS_IN_SET = r"[ (\n]{}\W"  # opening with `\b` or `\W` makes RE2 slow to warm up
_SET_MEMORY = 32 << 20


class Cue:
    """One entry of the lexicon in all languages, with the methods of a compiled pattern.

    The wordings take the place of `{}` in `within`, which may name other entries of the same file
    as `{entry}`. With `whole_words`, those of a language that has spaces match only whole words.
    """

    def __init__(
        self, key: str, within: str = "{}", *, whole_words: bool = False, flags: int = re.I
    ) -> None:
        self._key, self._within, self._flags = key, within, flags
        self._spaced = r"\b{}\b" if whole_words else "{}"

    @cached_property
    def regex(self) -> re.Pattern[str]:
        return re.compile(self._pattern(), self._flags)

    @cached_property
    def _set(self) -> Any:
        return _compiled(self._pattern())

    def _pattern(self) -> str:
        subject, _, own = self._key.partition(".")

        def wordings(place: re.Match[str]) -> str:
            return lexicon.pattern(f"{subject}.{place[1] or own}", self._spaced)

        return _PLACE.sub(wordings, self._within)

    def is_in(self, text: str) -> bool:
        """Search a long text much faster, with RE2: no flags, no lookaround, no `^` and no `$`."""
        return bool(self._set.Match(text.encode()))

    def search(self, text: str) -> re.Match[str] | None:
        return self.regex.search(text)

    def match(self, text: str) -> re.Match[str] | None:
        return self.regex.match(text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return self.regex.fullmatch(text)

    def findall(self, text: str) -> list[Any]:
        return self.regex.findall(text)

    def split(self, text: str) -> list[str]:
        return self.regex.split(text)

    def sub(self, replacement: str, text: str) -> str:
        return self.regex.sub(replacement, text)


class CueSet:
    """All entries of some subjects, by name.

    The wordings are RE2's patterns, so none can run away. They meet text in lower case and without
    its Markdown marks. In a language that has spaces they match whole words.
    """

    def __init__(self, *subjects: str) -> None:
        self._subjects = subjects
        self._all_in = cache(self._compile_all)
        self._any_of = cache(self._compile_any)

    def found_in(self, sentence: str) -> frozenset[str]:
        """Return the names of the cues that a sentence holds outside quotation marks."""
        if "「" in sentence or '"' in sentence:
            sentence = _QUOTED.sub("…", sentence)
        numbers = self._all_in(self._languages_of(sentence)).Match(_bare(sentence)) or ()
        return frozenset([self._names[number] for number in numbers])

    def may_hold(self, sentences: list[str], names: tuple[str, ...]) -> Iterator[object]:
        """Tell of each sentence whether it has one of these cues, if only in a quotation.

        This is several times faster than `found_in`.
        """
        pieces = _bare("\0".join(sentences)).replace(b"\0", b"\n\n\0 \n").split(b"\0")
        if len(pieces) != len(sentences):  # one holds the separator itself
            return repeat(True)
        return map(self._any_of(names, None).Match, pieces)

    def mentions(self, text: str, names: tuple[str, ...], openings: tuple[str, ...] = ()) -> bool:
        """Tell cheaply whether a whole turn is worth parsing for one of these cues.

        Those in `openings` count only at its very start. A cue of another subject is named in full.
        """
        return bool(self._any_of(names, openings).Match(_bare(text, None)))

    @cached_property
    def _keys(self) -> dict[str, str]:
        return {
            name: f"{subject}.{name}"
            for subject in self._subjects
            for name in lexicon.names(subject)
        }

    @cached_property
    def _names(self) -> list[str]:
        return list(self._keys)

    @cached_property
    def _scripts(self) -> dict[str, re.Pattern[str]]:
        codes = filter(lexicon.script, lexicon.languages(self._subjects[0]))
        return {code: re.compile(lexicon.script(code)) for code in codes}

    def _languages_of(self, sentence: str) -> tuple[str, ...]:
        """Return the languages whose own letters the sentence has."""
        if sentence.isascii():
            return ()
        return tuple([code for code, script in self._scripts.items() if script.search(sentence)])

    def _pattern(self, name: str, languages: Iterable[str] | None = None) -> str:
        return lexicon.pattern(self._keys.get(name, name), _WHOLE_WORDS_IN_SET, languages)

    def _compile_all(self, languages: tuple[str, ...]) -> Any:
        latin = [code for code in lexicon.languages() if not lexicon.script(code)]
        return _compiled(*(self._pattern(name, languages or latin) for name in self._names))

    def _compile_any(self, names: tuple[str, ...], openings: tuple[str, ...] | None) -> Any:
        patterns = [self._pattern(name) for name in names]
        if openings is not None:  # in a whole turn, a sentence may start anywhere
            patterns = [_START.sub("", pattern) for pattern in patterns]
            patterns += [rf"\A ?(?:{self._pattern(name)})" for name in openings]
        return _compiled("|".join(patterns))


def _bare(text: str, table: bytes | None = _ONE_LINE) -> bytes:
    """Prepare a text for RE2. Line breaks stand for its ends, since `^` and `$` are slower."""
    text = plain_spaces(text).replace("’", "'")
    if _has_cased_script():
        text = text.lower()
    return b" \n%b\n\n" % text.encode().translate(table, b"*`").lower()


@cache
def _has_cased_script() -> bool:
    """Tell whether a language has letters past ASCII in two cases. Bytes are lowered faster."""
    scripts = "".join(map(lexicon.script, lexicon.languages()))
    return scripts != scripts.upper()


@cache
def _compiled(*patterns: str) -> Any:
    """Compile patterns into a set. Equal sets are shared, since each warms up as it is used."""
    import re2

    options = re2.Options()
    options.max_mem = _SET_MEMORY
    found = re2.Set.SearchSet(options)
    for pattern in patterns:
        found.Add(_START.sub("$", pattern).replace("$", r"\n"))
    found.Compile()
    return found
