"""Making our scripts smaller to download. Some hosts do not compress them.

This is no parser. It holds for `assets/`, where a division has a space on each side, and no
template holds another.
"""

import re

_IMPORTS_AND_COMMENTS = re.compile(r"^(?:import .*\n| *//.*\n)", re.M)
_LITERAL = r"""
    ( "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*' | `(?:\\.|[^`\\])*`
    | /(?![ /])(?:\\.|\[(?:\\.|[^\]\\])*\]|[^/\\\[\n])+/ )
    | \ //.*
"""
_LITERALS = re.compile(_LITERAL, re.X)
# A line break can end a statement, and `a - -b` needs its space.
_NEEDLESS = re.compile(
    r"(?<=[{(\[,;\n])\s+|(?<=[=:?<>|&*})\]]) | (?=[=:?<>|&*{(}\[])|(?<=[^+-]) (?=[+-] )"
)


def minified(code: str) -> str:
    """Take out the imports, the comments and the spacing of modules that were joined."""
    pieces = _LITERALS.split(_IMPORTS_AND_COMMENTS.sub("", code))
    pieces[::2] = [_NEEDLESS.sub("", between) for between in pieces[::2]]
    return "".join(filter(None, pieces))
