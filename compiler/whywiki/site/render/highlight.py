"""Code blocks, highlighted where that is cheap."""

from functools import cache
from html import escape, unescape

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import STANDARD_TYPES, _TokenType

# Some lexers take time that grows with the square of these.
MAX_LINES = 500
MAX_LINE_CHARS = 1000
_UNSTYLED = ("", "w", "n", "p", "err")


def code_block(escaped_code: str, language: str, rest_of_info: str) -> str:
    """The arguments are already escaped. Words on the fence that name no language are kept."""
    lexer = _lexer(language.lower()) if language.lower() in _languages() else None
    caption = f"{language} {rest_of_info}" if rest_of_info or (language and not lexer) else ""
    lines = escaped_code.split("\n", MAX_LINES)
    if lexer and len(lines) <= MAX_LINES and max(map(len, lines)) <= MAX_LINE_CHARS:
        escaped_code = _highlighted(unescape(escaped_code), lexer)
    label = f'<span class="filename">{caption}</span>' if caption else ""
    return f'<div class="highlight">{label}<pre><code>{escaped_code}</code></pre></div>'


def _highlighted(code: str, lexer: Lexer) -> str:
    tokens = lexer.get_tokens_unprocessed(code)
    if "<" in code or ">" in code or "&" in code:
        tokens = ((place, token, escape(text, False)) for place, token, text in tokens)
    return "".join(
        [
            f'<span class="{style}">{text}</span>' if (style := _style(token)) else text
            for _, token, text in tokens
        ]
    )


@cache
def _languages() -> frozenset[str]:
    # Asking Pygments for a name that it lacks makes it search every installed package.
    return frozenset(alias for _, aliases, *_ in get_all_lexers(plugins=False) for alias in aliases)


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(language)


@cache
def _style(token: _TokenType) -> str:
    if token not in STANDARD_TYPES:
        return _style(token.parent) if token.parent else ""
    return "" if STANDARD_TYPES[token] in _UNSTYLED else STANDARD_TYPES[token]
