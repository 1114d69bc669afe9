"""The simple commands in what a shell tool was given."""

import json
import re
import shlex
from dataclasses import dataclass, field

from whywiki.vault.calls.layout import CUT_MARK

_COMMAND_FIELD = re.compile(r"^(?:command|cmd): ", re.M)
# The tools' other arguments, which follow the command on lines of their own.
OTHER_FIELDS = re.compile(r"(?:\n[a-z][A-Za-z_]*: [^\n]*){1,8}\Z")
_HEREDOC = re.compile(r"(?<!<)<<-? *\\?(['\"]?)(\w+)\1([^\n]*)\n")
_PLACE = "\ufdd0"  # a noncharacter, which stands around the number of a here-document
_PRINTED_HEREDOC = re.compile(rf"\$\(\s*cat\s*({_PLACE}\d+{_PLACE})\s*\)")
_PLACED = re.compile(rf"{_PLACE}(\d+){_PLACE}")
_SHELLS = ("sh", "bash", "zsh")
_OPERATORS = ";&|()\n"
_QUOTED = r"""'[^']*+'|"(?:[^"\\]++|\\.)*+"|\\."""
_QUOTING = re.compile(_QUOTED, re.S)
_BALANCED = re.compile(rf"""(?:[^'"\\]++|{_QUOTED})*+""", re.S)
_TOKEN = re.compile(rf"""[{_OPERATORS}]+|(?:[^'"\\ \t\r{_OPERATORS}]++|{_QUOTED})+""", re.S)
_ESCAPED_IN_QUOTES = re.compile(r'\\(["\\])')
_JOINED_STREAMS = re.compile(r" [12]?>&[12]")
_COMMENT_LINE = re.compile(r"^[ \t]*#.*\n", re.M)
_PREFIX = re.compile(r"\w+=.*|env|time|timeout|\d+[sm]?|then|do|if|\{", re.S)
_MAX_SCRIPT_CHARS = 20_000  # without its here-documents


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    stdin: str = ""
    operator: str = ""  # what joins it to the command before
    decides_status: bool = False  # had it failed, or not run, the whole call would have failed

    def values(self, *options: str) -> list[str]:
        """Return what follows each of these options, written apart or with `=`."""
        found = []
        for word, following in zip(self.words, [*self.words[1:], ""], strict=True):
            name, has_value, value = word.partition("=")
            if word in options:
                found.append(following)
            elif has_value and name in options:
                found.append(value)
        return found


def commands_in(arguments: str, *, is_cut: bool = False) -> list[Command]:
    """Split a call's script. Return nothing if it cannot be read with confidence."""
    script, documents = _without_heredocs(_script(arguments).replace(_PLACE, ""))
    script = _PRINTED_HEREDOC.sub(r"\1", script).replace("\\\n", " ")
    script = _JOINED_STREAMS.sub("", script)
    if len(script) > _MAX_SCRIPT_CHARS:
        return []
    readings = _readings(script, is_cut or bool(CUT_MARK.search(arguments)))
    tokens = _tokens(next(filter(_BALANCED.fullmatch, readings), ""))
    return [inner for outer in _commands(tokens, documents) for inner in _unwrapped(outer)]


def _unwrapped(command: Command) -> list[Command]:
    """Return the commands that `sh -c` is given, or else the command itself."""
    *wrapper, script = command.words
    if len(wrapper) < 2 or wrapper[-2] not in _SHELLS or wrapper[-1] not in ("-c", "-lc"):
        return [command]
    inner = commands_in(script)
    for part in inner:
        part.decides_status &= command.decides_status
    return inner


def _script(arguments: str) -> str:
    start = _COMMAND_FIELD.search(arguments)
    script = arguments[start.end() if start else 0 :]
    script, *rest = CUT_MARK.split(script, maxsplit=1)
    if rest:
        return script
    script = OTHER_FIELDS.sub("", script)
    if not script.startswith('["'):
        return script
    try:
        words = [str(word) for word in json.loads(script)]
    except ValueError:
        return script
    return words[-1] if words[1:2] in (["-lc"], ["-c"]) else shlex.join(words)


def _without_heredocs(script: str) -> tuple[str, list[str]]:
    """Put a numbered mark in the place of each here-document, and return their texts too."""
    pieces: list[str] = []
    documents: list[str] = []
    position = 0
    while opening := _HEREDOC.search(script, position):
        end_line = re.compile(rf"^[ \t]*{opening[2]}(?=$|\))", re.M)
        closing = end_line.search(script, opening.end())
        mark = f" {_PLACE}{len(documents)}{_PLACE}"
        pieces += [script[position : opening.start()], mark, opening[3]]
        documents.append(script[opening.end() : closing.start() if closing else None].rstrip())
        if closing:
            position = closing.end()
            continue
        # The import cut the call short. What it kept of the message is still the message.
        position = len(script)
        if '"$(' in pieces[-3].rpartition("\n")[2]:
            pieces.append(')"')
    return "".join(pieces) + script[position:], documents


def _tokens(script: str) -> list[str]:
    """Split as `shlex` does, which is too slow for every call."""
    tokens = _TOKEN.findall(script)
    for place, token in enumerate(tokens):
        if "'" in token or '"' in token or "\\" in token:
            tokens[place] = _QUOTING.sub(_unquoted, token)
    return tokens


def _unquoted(piece: re.Match[str]) -> str:
    text = piece[0]
    if text[0] == '"':
        return _ESCAPED_IN_QUOTES.sub(r"\1", text[1:-1])
    return text[1:-1] if text[0] == "'" else text[1:]


def _readings(script: str, is_cut: bool) -> list[str]:
    """The readings to try. An apostrophe in a comment opens a quotation that never ends."""
    whole = [script, _COMMENT_LINE.sub("", script)]
    return [*whole, f'{script}"', f"{script}'"] if is_cut else whole


def _commands(tokens: list[str], documents: list[str]) -> list[Command]:
    commands: list[Command] = []
    current = Command()
    for token in tokens:
        if token and not token.strip(_OPERATORS):
            if current.words:
                commands.append(current)
                current = Command()
            current.operator += token.strip("()\n")
        elif documents and _PLACED.fullmatch(token) and not _awaits_value(current):
            current.stdin = _filled(token, documents)
        elif current.words or not _PREFIX.fullmatch(token):
            current.words.append(_filled(token, documents))
    if current.words:
        commands.append(current)
    for command in reversed(commands):
        command.decides_status = command.operator != "||"
        if command.operator != "&&":
            break
    return commands


def _awaits_value(command: Command) -> bool:
    return bool(command.words) and bool(re.fullmatch(r"-[\w-]+", command.words[-1]))


def _filled(token: str, documents: list[str]) -> str:
    token = token.replace("\\`", "`")
    return _PLACED.sub(lambda mark: documents[int(mark[1])], token) if documents else token
