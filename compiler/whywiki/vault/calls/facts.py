"""Reading what a record's tool calls did, and leaving out the text that they were read from."""

from whywiki.model import SPOKEN, Facts, Record, Turn
from whywiki.vault.calls import stored
from whywiki.vault.calls.call import Call, calls_in
from whywiki.vault.calls.checks import NAMES_CHECK, checks_of
from whywiki.vault.calls.deliveries import commits_of, pull_request_of_tool, pull_requests_of
from whywiki.vault.calls.destinations import destination_of
from whywiki.vault.calls.edits import edited_paths
from whywiki.vault.calls.handing import MAY_HOLD_TASK, handed_by_commands, handed_by_tool
from whywiki.vault.calls.layout import WRITES_MESSAGE, is_shell
from whywiki.vault.calls.shell import commands_in
from whywiki.vault.checkouts import Checkout
from whywiki.vault.speech.injected import opens_injected, without_injected


def add_facts(record: Record) -> None:
    """Give each tool turn its facts: those that an export stored, or else those that it proves."""
    folded = [turn for turn in record.turns if turn.role not in SPOKEN]
    if not folded:
        return
    for turn in folded:
        _restore(turn, record)
    checkout = Checkout(record.value("cwd"), record.value("project"))
    calls = calls_in(turn for turn in folded if not turn.is_reduced)
    for call in calls:
        call.turn.facts = _facts(call, checkout)
    cwd, project = record.value("cwd"), record.value("project")
    if cwd and project and not record.repository:
        record.repository = destination_of(calls, cwd.replace("\\", "/"), project.lower())


def reduce_to_facts(record: Record) -> None:
    """Leave out tool input and output and injected text. Every turn keeps its place and anchor."""
    for turn in record.turns:
        if record.findings and turn.role == "tool":
            continue  # among cited passages, it holds only the words of a commit
        if turn.role not in SPOKEN and not turn.is_taken_back:
            _reduce(turn, turn.facts or Facts())
        elif turn.role in ("user", "system"):
            turn.text = without_injected(turn.text) or "…"
    if record.is_transcript and opens_injected(record.title):
        record.title = " ".join(filter(None, (record.source, record.date))) or record.id


def _restore(turn: Turn, record: Record) -> None:
    version = stored.stored_version(turn.text)
    if version == str(stored.VERSION):
        _reduce(turn, stored.read_stored(turn.text))
    elif version is not None:
        _reduce(turn, Facts())
        warning = "the facts of its tool calls are in a newer format; upgrade whywiki"
        if warning not in record.warnings:
            record.warnings.append(warning)


def _reduce(turn: Turn, facts: Facts) -> None:
    """The turn's text becomes the words of its facts, for search and for plain Markdown."""
    lines = list(facts.files)
    lines += [f"{'✓' if check.passed else '✗'} {check.kind}" for check in facts.checks]
    for commit in facts.commits:
        lines += [f"{commit.sha or ''} {commit.subject}".strip(), commit.body]
    for request in facts.pull_requests:
        lines += [f"{request.url or ''} {request.title}".strip(), request.body]
    turn.text = "\n".join(filter(None, lines))
    turn.facts, turn.is_reduced = facts, True


def _facts(call: Call, checkout: Checkout) -> Facts:
    facts = Facts(call.succeeded)
    if paths := edited_paths(call):
        facts.succeeded = True
        facts.files = list(dict.fromkeys(filter(None, map(checkout.relative, paths))))
    if call.tool.endswith("create_pull_request"):
        facts.pull_requests = list(pull_request_of_tool(call))
    elif not is_shell(call.tool):
        facts.handed = handed_by_tool(call)
    elif any(sign.search(call.input) for sign in (MAY_HOLD_TASK, WRITES_MESSAGE, NAMES_CHECK)):
        commands = commands_in(call.input)
        facts.commits = commits_of(call, commands)
        facts.pull_requests = list(pull_requests_of(call, commands))
        facts.checks = checks_of(call, commands)
        facts.handed = handed_by_commands(call, commands)
    return facts
