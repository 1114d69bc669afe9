"""`whywiki mcp` and `whywiki skill`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from whywiki.cli.common import note, pass_project
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project


@click.command()
@click.option("--allow-reflect", is_flag=True, help="Offer the tool reflect, which writes.")
@click.option("--allow-distill", is_flag=True, help="Offer the two tools that update the wiki.")
@click.option(
    "--unpublished", is_flag=True, help="Let those two send what the publishing filters hold back."
)
@click.option(
    "--site-url",
    metavar="URL",
    default="http://127.0.0.1:8000/",
    show_default=True,
    help="Where you read the wiki, for the agent's links.",
)
@pass_project
def mcp(
    project: "Project", allow_reflect: bool, allow_distill: bool, unpublished: bool, site_url: str
) -> None:
    """Answer an agent over MCP, on stdin and stdout.

    The agent starts it. It needs the extra whywiki[mcp].

    \b
    whywiki mcp -f ~/wiki/mkdocs.yml
    """
    from importlib.util import find_spec

    if not find_spec("mcp"):
        raise WhywikiError("The MCP SDK is missing. In whywiki's clone: pip install '.[mcp]'")
    if unpublished and not allow_distill:
        raise click.UsageError("--unpublished goes with --allow-distill.")
    from whywiki.mcp.server import MayDistill, make_server, serve

    may_distill: MayDistill = None
    if allow_distill:
        may_distill = "all" if unpublished else "published"
    serve(
        make_server(project, site_url=site_url, may_reflect=allow_reflect, may_distill=may_distill)
    )


@click.command()
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
def skill(folder: Path | None) -> None:
    """Print the skill that teaches an agent to use the wiki.

    With DIR, an agent's folder of skills, write it to DIR/whywiki/SKILL.md.

    \b
    whywiki skill ~/.claude/skills
    whywiki skill ~/.agents/skills
    """
    from whywiki.files import write_atomically

    text = (Path(__file__).parents[1] / "mcp" / "SKILL.md").read_bytes()
    if not folder:
        print(text.decode(), end="")
        return
    file = folder.expanduser() / "whywiki" / "SKILL.md"
    if file.exists() and file.read_bytes() != text:
        raise WhywikiError(f"{file} differs from this version. Delete it to have it replaced.")
    file.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(file, text, mode=0o644)
    note(f"The skill is in {file}")
