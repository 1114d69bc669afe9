"""The words of the interface. Each language is one YAML file in this folder."""

from functools import cache
from pathlib import Path

import yaml

FALLBACK = "en"

_FOLDER = Path(__file__).parent
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)  # every value stays a string


class Labels(dict[str, str]):
    """One language's words, by key."""

    def kind(self, kind: str) -> str:
        """Return the name of a kind of record."""
        return self.get(f"kind:{kind}", kind)

    def rule(self, rule: str) -> str:
        """Explain the rule that gave a record its kind."""
        explanation = self.get(f"rule:{rule.partition(':')[0]}")
        return explanation.replace("{}", rule) if explanation else rule

    def count(self, key: str, number: int) -> str:
        """Word a count, in the singular if it is one."""
        return self[f"{key}_1"] if number == 1 else self[key].format(number)


def nearest_language(tag: str) -> str:
    """Return the language that has a file and best fits a tag such as `ja` or `pt_BR.UTF-8`."""
    languages = {file.stem.lower(): file.stem for file in _FOLDER.glob("*.yml")}
    regional = tag.partition(".")[0].replace("_", "-").lower()
    general = regional.partition("-")[0]
    return languages.get(regional) or languages.get(general) or FALLBACK


@cache
def labels_for(language: str) -> Labels:
    """Return a language's words, with English for any that it lacks."""
    return Labels(_words(FALLBACK) | _words(nearest_language(language)))


@cache
def _words(language: str) -> dict[str, str]:
    return dict(yaml.load((_FOLDER / f"{language}.yml").read_bytes(), _LOADER))
