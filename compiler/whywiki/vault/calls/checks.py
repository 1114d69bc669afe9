"""The verdict of a test run, a linter, a type checker or a build."""

import re

from whywiki.model import Check
from whywiki.vault.calls.call import Call
from whywiki.vault.calls.layout import CUT_MARK
from whywiki.vault.calls.shell import Command

# Programs that start another program, or a project's script, by name.
_RUNNER = re.compile(
    r"npm|pnpm|yarn|bun|bunx|npx|deno|turbo|uv|uvx|poetry|pdm|hatch|python[\d.]*|bundle|run|exec"
    r"|make|just|task|mise|cargo|go|dotnet|swift|mix|mvnw?|gradlew?|rake|rails|-.*"
)
_TOOLS = {
    "tests": "pytest unittest jest vitest mocha rspec phpunit ctest tox nextest",
    "lint": "ruff eslint biome golangci-lint rubocop flake8 pylint shellcheck clippy",
    "types": "mypy pyright tsc",
}
_KIND_OF_TOOL = {tool: kind for kind, tools in _TOOLS.items() for tool in tools.split()}
_KIND_OF_SCRIPT = {
    "test": "tests",
    "tests": "tests",
    "lint": "lint",
    "vet": "lint",
    "build": "build",
    "typecheck": "types",
    "type-check": "types",
    "check-types": "types",
}
NAMES_CHECK = re.compile("|".join([*_KIND_OF_TOOL, *_KIND_OF_SCRIPT]))
_NO_CHECK = {"--version", "--help", "-h", "--collect-only", "--init", "--list", "format"}
_SET_UP = {"cd", "export", "source", ".", "set", "echo"}
_TESTS_FAILED = re.compile(r"\b[1-9]\d* (?:fail|failed|failing|failures?)\b|^(?:--- )?FAIL\b", re.M)
_TESTS_PASSED = re.compile(
    r"^\W*\d+ passed\b(?!.*error).* in [\d.]+s|^ *0 fail$|^test result: ok\."
    r"|^ *Tests:? +(?:\d+ skipped, )?\d+ passed",
    re.M,
)
_CANNOT_RUN = re.compile(r"command not found|[Mm]issing script|Script not found|timed out")


def checks_of(call: Call, commands: list[Command]) -> list[Check]:
    """Return a verdict for each kind of check that the exit status or a summary settles."""
    working = [command for command in commands if command.words[0] not in _SET_UP]
    kinds = [_kind(command) for command in working]
    verdicts: dict[str, bool | None] = {}
    for command, kind in zip(working, kinds, strict=True):
        if not kind:
            continue
        if command.decides_status and call.succeeded:
            verdict: bool | None = True
        elif command.decides_status and len(working) == 1 and _exited_with_failure(call):
            verdict = False
        else:
            verdict = _summary(call.output) if kind == "tests" else None
        # Of two runs of one kind, the less certain and the less happy one counts.
        verdicts[kind] = verdicts.get(kind, True) and verdict
    return [Check(kind, passed) for kind, passed in verdicts.items() if passed is not None]


def _kind(command: Command) -> str | None:
    if not _NO_CHECK.isdisjoint(command.words):
        return None
    for place, word in enumerate(command.words):
        name = word.rpartition("/")[2]
        if name in _KIND_OF_TOOL:
            return _KIND_OF_TOOL[name]
        if not _RUNNER.fullmatch(name):
            return _KIND_OF_SCRIPT.get(word.partition(":")[0]) if place else None
    return None


def _exited_with_failure(call: Call) -> bool:
    """A call that was refused, or whose program is missing, checked nothing."""
    has_run = re.search(r"(?i)exit(?:ed with)? code", call.output)
    return call.succeeded is False and bool(has_run) and not _CANNOT_RUN.search(call.output)


def _summary(output: str) -> bool | None:
    if _TESTS_FAILED.search(output):
        return False
    return True if _TESTS_PASSED.search(output) and not CUT_MARK.search(output) else None
