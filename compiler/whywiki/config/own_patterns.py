"""The user's own `mask:` patterns: checking them, and joining them into one expression."""

import re
from collections.abc import Sequence
from functools import cache

_ANY_SPACE = "[ \t\u3000_+-]*"  # as in a file's name, a URL or a Japanese name


@cache
def joined(patterns: tuple[str, ...]) -> str:
    """Return one RE2 expression that matches any of them, or an empty string for none."""
    return "|".join(f"(?i:{pattern})|(?i:{_as_words(pattern)})" for pattern in patterns)


def check_patterns(patterns: Sequence[str]) -> None:
    """Refuse a bad pattern by its number, since its text may be the secret."""
    for number, pattern in enumerate(patterns, 1):
        import re2  # a wiki with no patterns is spared it

        options = re2.Options()
        options.log_errors = False
        try:
            # By itself, and as it will stand among the others.
            compiled = [re2.compile(text, options) for text in (pattern, f"(?i:{pattern})")]
        except re2.error as error:
            cause = error.args[0].decode(errors="replace").partition(":")[0]
            raise ValueError(
                f"mask: entry {number} is no RE2 regular expression ({cause}). "
                "Put a backslash before each sign that stands for itself"
            ) from None
        if not pattern.strip() or compiled[0].fullmatch(""):
            raise ValueError(f"mask: entry {number} matches empty text")
        if re.search(r"\n|(?<!\\)(?:\\\\)*\\n", re.sub(r"\[\^[^\]]*\]", "", pattern)):
            raise ValueError(f"mask: entry {number} holds a line break; each line is masked alone")


def _as_words(pattern: str) -> str:
    """`Falcon (draft)` is a valid expression, but one that would miss those very words."""
    escaped = (re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", word) for word in pattern.split())
    return _ANY_SPACE.join(escaped)
