"""`whywiki decisions --review`: asking about each doubt, and writing the answers down."""

import sys
import unicodedata
from collections.abc import Iterator, Sequence

import click

from whywiki.cli.common import note, printable
from whywiki.config import Project
from whywiki.errors import WhywikiError
from whywiki.knowledge.decisions.model import Decision
from whywiki.knowledge.decisions.review import Doubt
from whywiki.knowledge.decisions.telling import told
from whywiki.text.fitting import shortened
from whywiki.text.markup import plain
from whywiki.vault.curation_writing import add_entry

_YES, _NO, _SKIP, _QUIT = "y", "n", "s", "q"
_KEYS = "[y]es  [n]o  [s]kip  [q]uit"
_QUOTED_CHARS = 300


def review(queue: Sequence[Doubt], project: Project) -> None:
    """Ask about each doubt, and write each answer at once, so that stopping loses none."""
    if not queue:
        note("Nothing to review.")
        return
    keys = _keys()
    replaced: set[Decision] = set()
    written = 0
    for number, doubt in enumerate(queue, 1):
        if doubt.decision in replaced:
            continue
        _ask(doubt, f"{number}/{len(queue)}")
        key = next(keys, _QUIT)
        click.echo(key)
        if key == _QUIT:
            break
        if key != _SKIP:
            add_entry(project, _entry(doubt, is_yes=key == _YES))
            written += 1
        if key == _YES and doubt.later:
            replaced.add(doubt.decision)
    note(f"Added {written} to {project.curation_file}." if written else "Nothing was written.")


def _keys() -> Iterator[str]:
    """Yield each key that answers, from the keyboard or from a pipe, until the input ends."""
    while True:
        try:
            typed = click.getchar() if sys.stdin.isatty() else sys.stdin.readline()
        except (KeyboardInterrupt, EOFError):
            return
        if not typed:
            return
        # A Japanese keyboard may send full-width letters.
        for word in unicodedata.normalize("NFKC", typed).lower().split():
            letters = word[0] if word in ("yes", "no", "skip", "quit") else word
            if set(letters) <= {_YES, _NO, _SKIP, _QUIT}:
                yield from letters
            elif not sys.stdin.isatty():  # the later keys would answer the wrong questions
                raise WhywikiError(f"{word!r} is no answer. Use y, n, s or q.")


def _ask(doubt: Doubt, progress: str) -> None:
    question = "Did the later one replace it?" if doubt.later else "Is this a decision?"
    click.secho(f"\n{progress}  {question}", bold=True)
    if doubt.later:
        _show("Earlier: ", doubt.decision)
        _show("Later: ", doubt.later)
    else:
        _show("", doubt.decision)
    click.echo(f"{_KEYS} > ", nl=False)


def _show(lead: str, decision: Decision) -> None:
    source = f"{decision.record.path}#{decision.anchor}"
    facts = (decision.id, decision.date, decision.project, decision.weight, source)
    lines = [f"  {lead}{decision.title}", f"    {' · '.join(filter(None, facts))}"]
    for part, label in {"choice": "Said", "reasons": "Why"}.items():
        if words := " ".join(plain(" ".join(line.text for line in told(decision, part))).split()):
            lines.append(f"    {label}: {shortened(words, _QUOTED_CHARS)}")
    click.echo(printable("\n".join(lines)))


def _entry(doubt: Doubt, *, is_yes: bool) -> dict[str, str]:
    name = doubt.decision.id
    if not doubt.later:
        return {"confirm" if is_yes else "dismiss": name}
    if is_yes:
        return {"supersede": name, "by": doubt.later.id}
    return {"stands": name, "despite": doubt.later.id}
