"""`whywiki build`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, cast

import click

from whywiki.cli.common import note, pass_project

if TYPE_CHECKING:
    from whywiki.building.build import Build
    from whywiki.config import Project
    from whywiki.plugin import WhywikiPlugin


@click.command()
@click.option("--strict", is_flag=True, help="Fail on any warning from MkDocs or Zensical.")
@click.option(
    "--markdown",
    metavar="DIR",
    type=click.Path(file_okay=False, path_type=Path),
    help="Also write the wiki as plain Markdown.",
)
@click.option(
    "--engine",
    type=click.Choice(["mkdocs", "zensical"], case_sensitive=False),
    default="mkdocs",
    show_default=True,
    help="What builds the theme and your own pages.",
)
@pass_project
def build(project: Project, strict: bool, engine: str, markdown: Path | None) -> None:
    """Compile the vault and build the site, without what the publishing filters hold back.

    \b
    whywiki build --strict
    whywiki build --engine zensical --markdown ~/Second-Brain/_generated/wiki
    """
    from whywiki.building.build import Build
    from whywiki.building.markdown_renewal import write_markdown_folders

    for folder in (project.docs_dir, project.site_dir):
        if markdown and markdown.resolve().is_relative_to(folder):
            raise click.UsageError(f"--markdown may not be inside {folder}")
    with Build(project.for_publishing()) as started:
        if engine == "zensical":
            from whywiki.building.zensical_engine import build_with_zensical

            build_with_zensical(started, strict=strict)
            for line in started.edition.report():
                note(line)
        else:
            _run_mkdocs(started, strict)
        note(f"The site is in {project.site_dir}")
        for line in write_markdown_folders(started.edition.wiki, markdown):
            note(line)


def _run_mkdocs(started: Build, strict: bool) -> None:
    import logging

    from jinja2 import TemplateSyntaxError
    from mkdocs.commands.build import build as build_site
    from mkdocs.config import load_config

    logger, handler = logging.getLogger("mkdocs"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    try:
        config = load_config(str(started.project.config_file), strict=strict or None)
        cast("WhywikiPlugin", config.plugins["whywiki"]).started = started
        config.plugins.on_startup(command="build", dirty=False)
        try:
            build_site(config)
        except UnicodeDecodeError:  # MkDocs has logged the page's name
            raise click.ClickException("Save that page as UTF-8.") from None
        except TemplateSyntaxError as error:
            raise click.ClickException(f"{error.filename}:{error.lineno}: {error}") from None
        finally:
            config.plugins.on_shutdown()
    finally:
        logger.removeHandler(handler)
