"""The broad subjects that a text touches, whatever its language."""

from functools import cache

from whywiki.text import lexicon
from whywiki.text.cues import Cue


@cache
def _domains() -> dict[str, Cue]:
    return {name: Cue(f"domains.{name}") for name in lexicon.names("domains")}


def domains_of(text: str) -> list[str]:
    """Return the subjects that a text touches, the most mentioned first."""
    counts = {name: len(cue.findall(text)) for name, cue in _domains().items()}
    return sorted(filter(counts.__getitem__, counts), key=lambda name: -counts[name])
