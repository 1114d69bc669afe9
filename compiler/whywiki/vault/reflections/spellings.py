"""The other names that agents give to a reflection's fields and values."""

import re
import unicodedata
from functools import cache, lru_cache

from whywiki.text import lexicon
from whywiki.vault.reflections.model import VERDICTS, Verdict

# In the order in which `reflect` writes them.
FIELDS = (
    *("ts", "task_id", "title", "status", "hypothesis", "outcome", "hypothesis_verdict"),
    *("root_cause", "lesson", "next_action", "cost_usd", "metrics", "settles", "worry"),
    *("project", "author", "tags", "private", "publish", "reflection_id"),
)


@lru_cache(4096)
def squeezed(word: str) -> str:
    """Fold a name, so that `nextAction`, `Next action` and `next-action` are equal."""
    return re.sub(r"[\s_.。-]", "", unicodedata.normalize("NFKC", word).casefold())


def words_for(value: str) -> list[str]:
    """Return the ways to write a verdict, `no_verdict`, `done` or `failed`."""
    return lexicon.listed(f"reflection_values.{value}")


@cache
def _ranks() -> dict[str, tuple[int, str]]:
    """Give each spelling its field, and its place among that field's spellings."""
    return {
        squeezed(spelling): (rank, field)
        for field in FIELDS
        for rank, spelling in enumerate([field, *lexicon.listed(f"reflection_keys.{field}")])
    }


@lru_cache(256)  # the lines of one file have few sets of keys
def fields_of(keys: tuple[str, ...]) -> dict[str, str]:
    """Map each field to the key that stands for it. Of two spellings, the usual one wins."""
    known = sorted((_ranks()[squeezed(key)], key) for key in keys if squeezed(key) in _ranks())
    return {field: key for (_, field), key in reversed(known)}


@lru_cache(256)
def verdict_of(word: str) -> Verdict | None:
    for verdict in VERDICTS:
        if _bare(word) in map(squeezed, words_for(verdict)):
            return verdict
    return None


@lru_cache(256)
def is_no_verdict(word: str) -> bool:
    """Tell a value that is empty, or says so, as `n/a` does."""
    return squeezed(word) in ("", *words_for("no_verdict"))


@lru_cache(256)
def progress_of(status: str) -> str | None:
    """Return `done`, `failed`, or None for another status such as `blocked`."""
    return next((key for key in ("done", "failed") if _bare(status) in words_for(key)), None)


def _bare(word: str) -> str:
    """Remove a remark, as in `refuted (twice)`, a tick or cross, and the ending of 支持された."""
    first = squeezed(re.split(r"[(（:：,、;—]| - ", word[:100])[0])
    return re.sub(r"[✅❌✓✗]|(?:され|し)(?:まし)?た$", "", first)
