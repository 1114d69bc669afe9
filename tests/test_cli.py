"""What holds for every command."""

import os
import re
import shutil
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

import reference
from conftest import session
from whywiki.cli import whywiki

COMMANDS = {context.command_path: context.command for context in reference.commands()}
OF_A_WIKI = [
    name
    for name, command in list(COMMANDS.items())[1:]
    if any(option.name == "config_file" and option.expose_value for option in command.params)
]
SHORT_FLAGS = {"-f": "--config-file", "-n": "--limit", "-q": "--quiet", "-y": "--yes"}


@pytest.mark.parametrize("name", COMMANDS)
def test_help_explains_each_option_and_gives_an_example(name):
    command = COMMANDS[name]
    assert re.search(r"(?m)(^|[ |])whywiki ", command.help.partition("\b")[2])
    for option in command.params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.help, option.name
            for flag in option.opts:
                assert flag.startswith("--") or SHORT_FLAGS[flag] in option.opts


def test_help_imports_no_library_but_click():
    script = (
        "import sys; from whywiki.cli import whywiki; "
        "whywiki(['--help'], standalone_mode=False); print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    heavy = {"yaml", "msgspec", "numpy", "mkdocs", "mcp", "re2", "filelock", "markdown_it"}
    assert "Commands:" in done.stdout and "...\n" not in done.stdout.partition("Commands:")[2]
    assert heavy.isdisjoint(done.stderr.split())


@pytest.mark.parametrize("name", OF_A_WIKI)
def test_a_folder_with_no_wiki_gets_one_line(name, tmp_path, monkeypatch):
    command = COMMANDS[name]
    monkeypatch.chdir(tmp_path)
    needed = ["x" for parameter in command.params if parameter.required]
    result = CliRunner().invoke(whywiki, [*name.split()[1:], *needed], catch_exceptions=False)
    assert result.exit_code and "mkdocs.yml not found" in result.stderr and not result.stdout


def test_columns_align_and_a_title_cannot_move_the_cursor(wiki):
    wiki.add("a.md", session("q", "a", title="一", source="全角の記録元"))
    wiki.add("b\r\u202e.md", session("q", "a", title="二", source="ﾊﾝｶｸ"))
    rows = wiki.run("list").stdout.splitlines()[1:]
    # Shift JIS gives a character as many bytes as a terminal gives it cells.
    assert len({len(row.encode("cp932")) for row in rows}) == 1 < len({len(row) for row in rows})
    assert "b??.md" in wiki.run("show", "b\r\u202e.md").stdout


def test_no_color(wiki, monkeypatch):
    def listed():
        return CliRunner().invoke(whywiki, ["list", "-f", str(wiki.config)], color=True).stdout

    monkeypatch.delenv("NO_COLOR", raising=False)
    assert "\x1b[" in listed()
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[" not in listed()


@pytest.mark.skipif(not shutil.which("bash"), reason="bash is not installed")
def test_bash_completes_commands_and_choices():
    script = """eval "$(whywiki completion bash)"
    COMP_WORDS=(whywiki sea) COMP_CWORD=1; _whywiki_completion whywiki
    COMP_WORDS=(whywiki search --lens o) COMP_CWORD=3; _whywiki_completion whywiki
    echo "${COMPREPLY[@]}"
    """
    path = os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]
    output = subprocess.check_output(["bash", "-c", script], env=os.environ | {"PATH": path})
    assert output.split() == [b"search", b"outcome"]
