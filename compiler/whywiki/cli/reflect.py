"""`whywiki reflect`."""

from __future__ import annotations

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project


_TEXT_OPTIONS = ("title", "hypothesis", "outcome", "lesson", "next_action")


def _print_schema(context: click.Context, _: click.Parameter, is_asked: bool) -> None:
    if is_asked:
        from whywiki.ingest.reflection_schema import schema

        print(json.dumps(schema(), ensure_ascii=False, indent=2))
        context.exit()


@click.command()
@click.argument("source", type=click.Choice(["-"]), required=False, metavar="[-]")
@click.option("--title", help="What the run set out to do.")
@click.option("--task-id", help="Your name for the task, such as T59.")
@click.option("--status", help="How it ended: completed, failed or blocked.")
@click.option("--hypothesis", help="What you expected, as a claim that can be wrong.")
@click.option("--outcome", help="What you observed.")
@click.option(
    "--verdict", "--hypothesis-verdict", "hypothesis_verdict", help="held, refuted or undecided."
)
@click.option("--root-cause", help="Why it came out that way.")
@click.option("--lesson", help="What the next run should know.")
@click.option("--next-action", help="What the next run should start with.")
@click.option("--cost-usd", type=float, help="What the run cost.")
@click.option("--ts", help="When it ended, in ISO 8601.  [default: now]")
@click.option("--metric", multiple=True, metavar="NAME=NUMBER", help="A measurement.")
@click.option("--estimate", multiple=True, metavar="NAME=NUMBER", help="A number not measured.")
@click.option("--settles", multiple=True, metavar="ID", help="The earlier entry that this judges.")
@click.option("--worry/--no-worry", default=None, help="You fear the hypothesis, or hope for it.")
@click.option("--project", "project_name", help="For topics and publishing filters.")
@click.option("--author", help="For publishing filters.")
@click.option("--tag", "tags", multiple=True, help="For topics and publishing filters.")
@click.option("--private", is_flag=True, default=None, help="Keep it out of the wiki.")
@click.option("--file", type=click.Path(path_type=Path), help="Another file that the wiki reads.")
@click.option("--dry-run", is_flag=True, help="Print the line, and append nothing.")
@click.option(
    "--schema",
    is_flag=True,
    is_eager=True,
    expose_value=False,
    callback=_print_schema,
    help="Print the JSON Schema of an entry.",
)
@json_option
@pass_project
def reflect(
    project: Project,
    source: str | None,
    file: Path | None,
    dry_run: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Append what a run learned to reflections.jsonl, and print its id.

    It reads one JSON object from stdin, unless a title, hypothesis, outcome, lesson or next action
    is among the options. With `-` it reads both, and the options win.

    \b
    whywiki reflect --title "Cache prices" --hypothesis "A cache halves page time"
    whywiki reflect --settles T7 --verdict refuted --outcome "It fell by 4%" --metric page_ms=960
    whywiki reflect < entry.json
    """
    from msgspec import to_builtins

    from whywiki.ingest.reflect import checked
    from whywiki.ingest.reflect import reflect as append

    flags["project"] = flags.pop("project_name")
    flags["metrics"] = _numbers(flags.pop("metric")) | {
        name: {"value": value, "measured": False}
        for name, value in _numbers(flags.pop("estimate")).items()
    }
    entry = {key: value for key, value in flags.items() if value not in (None, (), {})}
    has_text = any(entry.get(key) for key in _TEXT_OPTIONS)
    if source or not has_text:
        entry = _from_stdin() | entry
    if not entry:
        raise WhywikiError("Give the reflection as options, such as --title, or as JSON on stdin.")
    if dry_run:
        print(checked(entry, project)[0].decode(), end="")
        return
    appended = append(project, entry, file)
    if as_json:
        print_json(to_builtins(appended))
    else:
        print(appended.id)
    for warning in appended.warnings:
        note(warning)


def _numbers(pairs: tuple[str, ...]) -> dict[str, float]:
    from whywiki.vault.reflections.parse import number_of

    numbers = {}
    for pair in pairs:
        name, _, value = pair.rpartition("=")
        if not name or (number := number_of(value)) is None:
            raise WhywikiError(f"{pair!r} is not NAME=NUMBER, such as page_ms=960.")
        numbers[name.strip()] = int(number) if number.is_integer() else number
    return numbers


def _from_stdin() -> dict[str, Any]:
    from whywiki.vault.reflections.parse import MAX_LINE_BYTES, row_of

    data = b"" if sys.stdin.isatty() else sys.stdin.buffer.read(MAX_LINE_BYTES + 1)
    try:
        return row_of(data) if data.strip() else {}
    except ValueError as error:
        raise WhywikiError(f"The reflection on stdin is {error}.") from None
