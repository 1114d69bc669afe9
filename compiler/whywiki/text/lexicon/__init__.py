"""Each language's wordings: a folder for each language, and in it a TOML file for each subject.

`README.md` in this folder describes the files. None is read before it is asked for.
"""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

_FOLDER = Path(__file__).parent
_PART = re.compile(r"\{([A-Z_]+)\}")
_NEVER = r"[^\s\S]"


@cache
def languages(subject: str = "language") -> tuple[str, ...]:
    """Return the codes of the languages that have a file for the subject."""
    return tuple(sorted(file.parent.name for file in _FOLDER.glob(f"*/{subject}.toml")))


@cache
def entries(subject: str, language: str) -> dict[str, list[str]]:
    """Return the lists in one file by name. A string counts as the list of its words."""
    import tomllib

    if language not in languages(subject):
        return {}
    written = tomllib.loads((_FOLDER / language / f"{subject}.toml").read_text("utf-8"))
    return {
        name: value.split() if isinstance(value, str) else value for name, value in written.items()
    }


def listed(key: str) -> list[str]:
    """Return what all languages list under a key such as `words.general`, in order."""
    subject, name = key.split(".")
    return [item for code in languages(subject) for item in entries(subject, code).get(name, ())]


@cache
def words(*keys: str) -> frozenset[str]:
    """Return the words that any language lists under one of the keys."""
    return frozenset(word for key in keys for word in listed(key))


def names(subject: str) -> list[str]:
    """Return the names of a subject's entries in any language, in order."""
    found = (name for code in languages(subject) for name in entries(subject, code))
    return list(dict.fromkeys(found))


def pattern(key: str, spaced: str = "{}", among: Iterable[str] | None = None) -> str:
    """Return a regular expression for any wording under a key such as `titles.opening`.

    In a language that puts spaces between its words, the wordings take the place of `{}` in
    `spaced`. `among` limits the languages.
    """
    subject, name = key.split(".")
    if name not in names(subject):
        raise KeyError(key)
    choices = []
    for language in among or languages(subject):
        if wordings := entries(subject, language).get(name):
            either = _expanded(wordings, language)
            choices.append(spaced.replace("{}", either) if _is_spaced(language) else either)
    return f"(?:{'|'.join(choices) or _NEVER})"


def script(language: str) -> str:
    """Return a pattern for the language's own letters, or nothing if it uses Latin ones."""
    return "|".join(entries("language", language).get("script", ()))


def _is_spaced(language: str) -> bool:
    return not script(language) or "space" in entries("language", language)


def _expanded(wordings: list[str], language: str) -> str:
    """Join the wordings, and fill in each `{PART}` from the language's `language.toml`."""
    parts = entries("language", language)
    either = _PART.sub(lambda part: _expanded(parts[part[1]], language), "|".join(wordings))
    return f"(?:{either})"
