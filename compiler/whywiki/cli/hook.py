"""`whywiki hook`, and its installer."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import note, pass_project

if TYPE_CHECKING:
    from whywiki.config import Project

_FAILURES_SHOWN = 5
_agents_option = click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(["claude", "codex"]),
    help="Only this agent.  [default: both]",
)


def run_for_agent(arguments: list[str]) -> bool:
    """Run the hook if that is the command. Click would exit 2 on a slip, which blocks an agent."""
    words, config_file = [], None
    given = iter(arguments)
    for word in given:
        if word in ("-f", "--config-file"):
            config_file = next(given, None)
        elif word.startswith("--config-file="):
            config_file = word.partition("=")[2]
        else:
            words.append(word)
    is_for_person = {*hook.commands, "-h", "--help"} & set(words)
    if words[:1] != ["hook"] or is_for_person or (sys.stdin and sys.stdin.isatty()):
        return False
    from whywiki.ingest.hook import handle

    handle(config_file)
    return True


def show_failures() -> None:
    from whywiki.ingest.data_folder import data_path
    from whywiki.ingest.failures import SHOWN, take_failures

    if failures := take_failures():
        for failure in failures[-_FAILURES_SHOWN:]:
            note(f"The hook failed: {failure}")
        note(f"`whywiki import` records what it missed. All failures are in {data_path(SHOWN)}.")


@click.group()
def hook() -> None:
    """Record sessions as they end.

    An agent runs `whywiki hook -f MKDOCS_YML` with its payload on stdin.

    \b
    whywiki hook install
    """


@hook.command()
@_agents_option
@pass_project
def install(project: "Project", agents: tuple[str, ...]) -> None:
    """Add the hook to the settings of Claude Code and Codex.

    \b
    whywiki hook install --agent claude
    """
    from whywiki.ingest.hook_settings import AGENTS, hook_command, set_hook
    from whywiki.vault.git import refuse_committed_vault
    from whywiki.vault.scan import scan

    scan(project)  # fails now, in front of the person, if the vault cannot take records
    refuse_committed_vault(project)
    for name in agents or AGENTS:
        changed = set_hook(AGENTS[name], hook_command(AGENTS[name], project.config_file))
        note_hook(name, AGENTS[name].file, installing=True, changed=changed)


@hook.command()
@_agents_option
@click.option("-f", "--config-file", hidden=True, expose_value=False)
def uninstall(agents: tuple[str, ...]) -> None:
    """Take the hook out of the settings of Claude Code and Codex.

    \b
    whywiki hook uninstall
    """
    from whywiki.ingest.hook_settings import AGENTS, set_hook

    for name in agents or AGENTS:
        changed = set_hook(AGENTS[name], None)
        note_hook(name, AGENTS[name].file, installing=False, changed=changed)


def note_hook(agent: str, file: Path, *, installing: bool, changed: bool) -> None:
    """Say what became of a hook in an agent's settings file."""
    if not installing:
        note(f"Removed from {file}" if changed else f"Not in {file}")
        return
    note(f"Installed in {file}" if changed else f"Already in {file}")
    if changed and agent == "codex":
        note("Codex runs a new hook only once you have reviewed and trusted it there.")
