"""`whywiki lint`."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, printable
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.lint.fault import WordedFault

_SHOWN = 5  # fixes for each check, and findings for each fix
_COLOURS = {"error": "red", "warning": "yellow", "info": "cyan"}


class _CouldNotCheck(click.ClickException):
    exit_code = 2  # 1 says that there are findings


class _Lint(click.Command):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (WhywikiError, OSError) as error:
            raise _CouldNotCheck(str(error)) from None


@click.command(cls=_Lint)
@click.option("--check", "checks", metavar="NAME", multiple=True, help="Only this check.")
@click.option("--all", "show_all", is_flag=True, help="Print every finding, as --json does.")
@click.option(
    "--fail-on",
    type=click.Choice([*_COLOURS, "never"]),
    default="error",
    show_default=True,
    help="Exit with 1 for a finding this grave, or graver.",
)
@json_option
@pass_project
def lint(
    project: Project, checks: tuple[str, ...], show_all: bool, fail_on: str, as_json: bool
) -> None:
    """Find what needs mending in the vault, and say how.

    It changes nothing, and never prints a secret. It exits with 2 if it could not run.

    \b
    whywiki lint
    whywiki lint --check broken-link --all
    whywiki lint --fail-on warning --json
    """
    from datetime import datetime

    from whywiki import lint as linting
    from whywiki.lint.fault import SEVERITIES, grouped
    from whywiki.wiki import FOR_TOPICS, Wiki

    wiki = Wiki(project, FOR_TOPICS)
    findings = linting.lint(wiki, datetime.now(project.settings.zone).date(), checks, each=show_all)
    if as_json:
        for finding in findings:
            print_json(finding._asdict())
    else:
        for (severity, check), group in grouped(findings).items():
            click.secho(f"{severity}: {check} ({len(group):,})", fg=_COLOURS[severity], bold=True)
            _print_group(group, None if show_all else _SHOWN)
    counts = Counter(finding.severity for finding in findings)
    summary = ", ".join(f"{severity} {count:,}" for severity, count in counts.items())
    note(f"Records checked: {len(wiki.records):,}. Findings: {summary or 'none'}.")
    if fail_on in SEVERITIES:
        failing = SEVERITIES[: SEVERITIES.index(fail_on) + 1]
        if any(counts[severity] for severity in failing):
            raise SystemExit(1)


def _print_group(findings: list[WordedFault], limit: int | None) -> None:
    from whywiki.lint.fault import by_fix

    rest = len(findings)
    for fix, same in by_fix(findings)[:limit]:
        for finding in same[:limit]:
            print(printable(f"  {finding.path}:{finding.line}: {finding.message}"))
            rest -= 1
        print(printable(f"    Fix: {fix}"))
    if rest:
        print(f"  {rest:,} more: whywiki lint --check {findings[0].check} --all")
    print()
