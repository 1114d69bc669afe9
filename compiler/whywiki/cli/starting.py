"""`whywiki init`."""

from pathlib import Path

import click


@click.command()
@click.argument("folder", metavar="[DIR]", type=click.Path(file_okay=False), default=".")
@click.option(
    "--vault",
    type=click.Path(file_okay=False),
    help="The folder of notes.  [default: $SECOND_BRAIN_DIR, else DIR/content/vault]",
)
@click.option(
    "--ci",
    type=click.Choice(["github", "gitlab"]),
    help="Write a pipeline that builds the site on a schedule and on push.",
)
@click.option(
    "--pages",
    is_flag=True,
    help="Let the pipeline deploy to Pages, which can be public even for a private repository.",
)
@click.option(
    "--install-from",
    metavar="URL",
    help="Where the pipeline gets whywiki: a URL, or `here` for a copy of this installation.  "
    "[default: the last one given, else here]",
)
def init(
    folder: str, vault: str | None, ci: str | None, pages: bool, install_from: str | None
) -> None:
    """Start a wiki in DIR. It adds nothing to an existing vault.

    With --ci it also works in a wiki that is there already, and leaves its settings as they are.

    \b
    whywiki init my-wiki --vault ~/Second-Brain
    whywiki init team-wiki --ci github
    whywiki init --ci gitlab --pages
    """
    from whywiki.config import load_project
    from whywiki.starter import has_settings, start_wiki
    from whywiki.starter.pipeline import add_pipeline
    from whywiki.starter.source import check_source

    if (pages or install_from) and not ci:
        raise click.UsageError("--pages and --install-from go with --ci")
    if install_from:
        check_source(install_from)
    if ci and has_settings(Path(folder)):
        if vault:
            raise click.UsageError("This wiki has its vault already; change it in mkdocs.yml")
        project = load_project(Path(folder))
    else:
        project = start_wiki(Path(folder), vault, is_shared=bool(ci))
        print(f"Started a wiki in {project.root}\nIts vault is {project.vault}")
    if ci:
        print(*add_pipeline(project, ci, deploys=pages, source=install_from), sep="\n")
    else:
        print("Next, in the wiki's folder: mkdocs serve")
