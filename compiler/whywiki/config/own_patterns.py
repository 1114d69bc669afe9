"""The `mask:` patterns of the wiki that this process has open.

They are not passed from call to call, where one caller could forget them. Making a `Project` puts
them in force, and so does unpickling one, which is how a worker process receives it.
"""

import re
from collections.abc import Sequence

_in_force = ""
_ANY_SPACE = "[ \t\u3000_+-]*"  # as in a file's name, a URL or a Japanese name


def put_in_force(patterns: Sequence[str]) -> None:
    global _in_force
    _in_force = "|".join(f"(?i:{pattern})|(?i:{_as_words(pattern)})" for pattern in patterns)


def in_force() -> str:
    """One RE2 expression, or an empty string."""
    return _in_force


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
