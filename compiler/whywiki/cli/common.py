"""Options and output that the commands share."""

import functools
import json
import re
import shutil
import sys
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object per line.")

_FILTER_HELP = {
    "kind": ("KIND", "Only this record_kind."),
    "status": ("STATUS", "Only accepted, rejected, proposed or superseded ones."),
    "weight": ("WEIGHT", "Only major or minor ones."),
    "source": ("NAME", "Only this source."),
    "author": ("NAME", "Only this author."),
    "project": ("NAME", "Only this project."),
    "tag": ("NAME", "Only this tag."),
    "topic": ("NAME", "Only this topic."),
    "from": ("DAY", "From this day or month on."),
    "to": ("DAY", "Up to this day or month."),
}
# Control characters but the tab and the newline, and the marks that reorder a line.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NARROWEST_TITLE = 20
_ELLIPSIS_CELLS = 2  # on a Japanese terminal
_ZERO_WIDTH = ("Mn", "Me", "Cf")  # combining marks and joiners

Command = Callable[..., None]


def pass_project(command: Command) -> Command:
    """Add `-f`, and pass the wiki that it names as the first argument."""

    @click.option(
        "-f",
        "--config-file",
        type=click.Path(),
        help="The wiki's mkdocs.yml.  [default: in this folder]",
    )
    @functools.wraps(command)
    def run(config_file: str | None, **options: Any) -> None:
        from whywiki.config import load_project

        named = config_file or click.get_current_context().find_root().params.get("config_file")
        command(load_project(Path(named) if named else None), **options)

    return run


def filter_options(*names: str) -> Callable[[Command], Command]:
    """Add an option for each name, and pass what was given as `filters`: (name, value) pairs."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**options: Any) -> None:
            filters = [(name, value) for name in names for value in options.pop(name)]
            command(filters=filters, **options)

        decorated: Command = run
        for name in reversed(names):
            metavar, explanation = _FILTER_HELP[name]
            option = click.option(f"--{name}", metavar=metavar, multiple=True, help=explanation)
            decorated = option(decorated)
        return decorated

    return decorate


def print_json(row: object) -> None:
    # Readers that use splitlines() would cut a line at these three.
    line = json.dumps(row, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    print(line, flush=True)


def printable(text: object) -> str:
    """Keep a file's name or a title from moving the terminal's cursor."""
    return _UNPRINTABLE.sub("?", str(text).replace("\r\n", "\n"))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print rows in aligned columns. On a terminal, a last column of titles is cut to fit."""

    def cell(value: object) -> str:
        return "-" if value is None else re.sub(r"[\t\n]", " ", printable(value))

    table = [list(header), *(list(map(cell, row)) for row in rows)]
    widths = [max(_width(row[n]) for row in table) for n in range(len(header) - 1)]
    room = max(_NARROWEST_TITLE, shutil.get_terminal_size().columns - sum(widths) - 2 * len(widths))
    is_cut = header[-1] == "TITLE" and sys.stdout.isatty()
    for number, (*cells, last) in enumerate(table):
        if is_cut and _width(last) > room:
            last = _cut(last, room)
        padded = (text + " " * (n - _width(text)) for text, n in zip(cells, widths, strict=True))
        click.secho("  ".join([*padded, last]), bold=True if number == 0 else None)


def _width(text: str) -> int:
    return len(text) if text.isascii() else sum(map(_cells, text))


def _cells(character: str) -> int:
    if unicodedata.category(character) in _ZERO_WIDTH:
        return 0
    return 2 if unicodedata.east_asian_width(character) in ("W", "F") else 1


def _cut(text: str, room: int) -> str:
    ends = accumulate(map(_cells, text))
    fitting = sum(end <= room - _ELLIPSIS_CELLS for end in ends)
    return text[:fitting].rstrip() + "…"


def note(message: str) -> None:
    """Tell the person something, apart from the command's result."""
    print(printable(message), file=sys.stderr)
