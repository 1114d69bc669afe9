"""Options and output that the commands share."""

import functools
import json
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import click

json_option = click.option("--json", "as_json", is_flag=True, help="One JSON object per line.")


def pass_project(command: Callable[..., None]) -> Callable[..., None]:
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


def print_json(row: object) -> None:
    # Readers that use splitlines() would cut a line at these three.
    line = json.dumps(row, ensure_ascii=False)
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    print(line, flush=True)


def printable(text: object) -> str:
    """Keep a file's name or a title from moving the terminal's cursor."""
    return "".join(c if c.isprintable() or c.isspace() else "?" for c in str(text))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Align every column but the last, counting Japanese characters as two cells."""
    from rich.cells import cell_len

    table = [list(header)] + [["-" if c is None else printable(c) for c in row] for row in rows]
    widths = [max(cell_len(row[n]) for row in table) for n in range(len(header) - 1)]
    for row in table:
        padded = [c + " " * (width - cell_len(c)) for c, width in zip(row, widths, strict=False)]
        click.secho("  ".join([*padded, row[-1]]), bold=row is table[0] or None)


def note(message: str) -> None:
    """Tell the person something, apart from the command's result."""
    print(printable(message), file=sys.stderr)
