"""The directives in Codex's replies, which its app draws as file chips, cards and buttons."""

import re

from whywiki.text.code import blank_code
from whywiki.vault.speech.inline import file_name, web_link

# A backslash escapes a quote, unless it ends a Windows path.
_QUOTED = r'''"(?:\\"(?!\}[ \t]*$| \w+=)|[^"\n])*+"'''
_BODY = rf'(?:\[(?P<label>[^\[\]\n]*)\])?\{{(?P<attributes>(?:{_QUOTED}|[^"{{}}\n])*+)\}}'
_DIRECTIVE = re.compile(
    r"(?:(?<!:):{1,3}(?=codex-)|^[ \t]*::|(?<=[ }])::(?=git-|code-comment))"
    rf"(?P<name>[a-z]+(?:-[a-z]+)+|archive){_BODY}",
    re.M,
)
_ATTRIBUTE = re.compile(rf"""\b(\w+)=({_QUOTED}|"[^"]*"|'[^']*'|\S+)""")
_MEMORY_OPENING, _MEMORY_CLOSING = "<oai-mem-citation>", "</oai-mem-citation>"
_MEMORY_BLOCK = re.compile(
    rf"{_MEMORY_OPENING}(?=\s*<)(?:(?!{_MEMORY_OPENING}).)*?(?:{_MEMORY_CLOSING}|\Z)", re.S
)
_WORDED_ATTRIBUTES = ("title", "summary", "body")


def without_directives(text: str) -> str:
    """Keep the words and links that directives hold, and drop the rest. Code stays as it is."""
    if _MEMORY_OPENING in text:
        text = _replace_in_prose(_MEMORY_BLOCK, text)
    if "::" in text or ":codex-" in text:
        text = _replace_in_prose(_DIRECTIVE, text)
    return text


def _replace_in_prose(pattern: re.Pattern[str], text: str) -> str:
    prose = blank_code(text)

    def replacement(found: re.Match[str]) -> str:
        sign = found.end() - len(found[0].lstrip())
        if prose[sign] != text[sign]:
            return found[0]
        return _words(found) if pattern is _DIRECTIVE else ""

    replaced = pattern.sub(replacement, text)
    return text if replaced == text else replaced.rstrip()


def _words(directive: re.Match[str]) -> str:
    given = {name: _value(value) for name, value in _ATTRIBUTE.findall(directive["attributes"])}
    path = given.get("path") or given.get("file")
    place = file_name(path) if path else ""
    if words := [given[name] for name in _WORDED_ATTRIBUTES if given.get(name)]:
        if place and (line := given.get("start")):
            place += f", line {line}"
        return "- " + ": ".join(words) + (f" ({place})" if place else "")
    label = directive["label"] if directive["label"] != directive["name"] else ""
    return place or web_link(label or given.get("url"), given.get("url"))


def _value(written: str) -> str:
    is_quoted = len(written) > 1 and written[0] == written[-1] and written[0] in "\"'"
    return written[1:-1].replace('\\"', '"') if is_quoted else written
