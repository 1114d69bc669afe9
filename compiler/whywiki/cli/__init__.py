"""The `whywiki` command. A command's module is imported only when it runs."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import Any

import click

from whywiki.cli.hook import run_for_agent, show_failures
from whywiki.errors import WhywikiError

_SHORT_HELP_CHARS = 200
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
COMMANDS = {
    "init": "starting:init",
    "import": "importing:import_",
    "hook": "hook:hook",
    "backfill": "backfill:backfill",
    "build": "building:build",
    "publish-report": "publishing:publish_report",
    "export": "publishing:export",
    "changes": "publishing:changes",
    "list": "querying:list_records",
    "show": "querying:show",
    "search": "search:search",
    "topics": "querying:topics",
    "episodes": "episodes:episodes",
    "why": "why:why",
    "decisions": "decisions:decisions",
    "reflect": "reflect:reflect",
    "memory": "memory:memory",
    "perspectives": "perspectives:perspectives",
    "route": "perspectives:route",
    "brief": "brief:brief",
    "skipped": "querying:skipped",
    "lint": "lint:lint",
    "mcp": "agents:mcp",
    "skill": "agents:skill",
    "completion": "completion:completion",
    "distill": "distill:distill",
}
_QUERIES = ("search", "brief", "why", "decisions", "episodes", "topics", "list", "show")
_NOT_READ = ("mcp", "brief", "reflect", "completion")


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from difflib import get_close_matches

            if not ctx.resilient_parsing and (meant := get_close_matches(cmd_name, COMMANDS, 1)):
                ctx.fail(f"No such command {cmd_name!r}. Did you mean {meant[0]!r}?")
            return None
        module, _, name = COMMANDS[cmd_name].partition(":")
        command: click.Command = getattr(import_module(f"whywiki.cli.{module}"), name)
        # Click would cut the first sentence short in the list of commands, rather than wrap it.
        command.short_help = command.get_short_help_str(limit=_SHORT_HELP_CHARS)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        ctx.meta["is_quiet"] = bool({"-q", "--quiet"} & set(ctx.args))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when `head` has read enough
        except (WhywikiError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="whywiki")
@click.option("-f", "--config-file", type=click.Path(), help="The wiki's mkdocs.yml.")
@click.pass_context
def whywiki(context: click.Context, config_file: str | None) -> None:
    """Compile AI session records into a wiki that says why you decided and what came of it.

    \b
    whywiki init my-wiki
    whywiki -f my-wiki import
    whywiki -f my-wiki search 'why did we choose SQLite?'
    """
    if os.environ.get("NO_COLOR"):
        context.color = False
    # Failures are shown once, and nobody reads a scheduled run or what an agent starts.
    if not context.meta["is_quiet"] and context.invoked_subcommand not in _NOT_READ:
        show_failures()


def _command_in(arguments: list[str]) -> str | None:
    return next((argument for argument in arguments if argument in COMMANDS), None)


def main() -> None:
    # NumPy would start a thread per core for linear algebra, which we never use.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    if run_for_agent(sys.argv[1:]):
        return
    # The collector would spend a tenth of a query walking objects that live to its end anyway.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if _command_in(sys.argv[1:]) in _QUERIES:
        gc.disable()
    try:
        whywiki(prog_name="whywiki")
    finally:
        gc.freeze()
