"""`whywiki brief`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from whywiki.cli.common import json_option, pass_project, print_json, printable
from whywiki.cli.hook import note_hook

if TYPE_CHECKING:
    from whywiki.config import Project


@click.command()
@click.argument("task", nargs=-1)
@click.option(
    "--budget",
    type=click.IntRange(min=1),
    default=2000,
    show_default=True,
    metavar="TOKENS",
    help="The most to print. Hard rules are printed even beyond it.",
)
@click.option(
    "--project",
    "project_name",
    metavar="NAME",
    help="The project to brief on, or * for all.  [default: that of the working folder]",
)
@click.option(
    "--install/--uninstall",
    default=None,
    help="Add the brief to the agents' settings as a session-start hook, or take it out.",
)
@click.option(
    "--agent",
    "agents",
    multiple=True,
    type=click.Choice(["claude", "codex"]),
    help="Install or uninstall for this agent only.  [default: both]",
)
@json_option
@pass_project
def brief(
    project: Project,
    task: tuple[str, ...],
    budget: int,
    project_name: str | None,
    install: bool | None,
    agents: tuple[str, ...],
    as_json: bool,
) -> None:
    """Print what the next run needs to know, and what bears on TASK.

    \b
    whywiki brief
    whywiki brief "speed up the search page" --budget 800
    whywiki brief --install --agent claude
    """
    if install is not None:
        if task:
            raise click.UsageError("The hook runs before any task is known. Leave TASK out.")
        if project_name:
            raise click.UsageError(
                "The hook takes each session's own project. Leave --project out."
            )
        _set_hooks(project, install, agents, budget)
        return
    from whywiki.brief import make_brief
    from whywiki.wiki import Wiki

    made = make_brief(Wiki(project), " ".join(task), budget, project=project_name)
    if as_json:
        print_json(made.as_json())
    else:
        print(printable(made.markdown), end="")


def _set_hooks(project: Project, install: bool, agents: tuple[str, ...], budget: int) -> None:
    from whywiki.ingest.hook_settings import AGENTS, hook_command, set_hook

    for name in agents or AGENTS:
        agent = AGENTS[name]._replace(events=("SessionStart",), command="brief")
        command = hook_command(agent, project.config_file, "brief", "--budget", str(budget))
        changed = set_hook(agent, command if install else None)
        note_hook(name, agent.file, installing=install, changed=changed)
