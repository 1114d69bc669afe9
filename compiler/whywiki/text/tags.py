"""A tag's name, however it is written. `C`, `C#`, `C++` and `.NET` are four tags."""

import re

_SIGN = r"(?<=\b[A-Za-z])(?:#|\+\+)"  # after a name of one letter
INLINE_TAG = re.compile(
    rf"(?<!\S)#((?=[\w/-]*[^\W\d]|(?i:\.net)\b)(?:[\w/-]|{_SIGN}|\.NET\b|(?<=[#/])\.net\b)+)"
)
_ENDS_IN_SHARP = re.compile(r"(?<![A-Za-z0-9])[A-Za-z]#$")


def tag_name(written: str) -> str:
    """Remove the `#` that opens a tag, and the one with which some editors close it."""
    name = written.strip().lstrip("# ")
    return name if _ENDS_IN_SHARP.search(name) else name.rstrip("# ")
