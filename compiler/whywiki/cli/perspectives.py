"""`whywiki perspectives` and `whywiki route`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from whywiki.cli.common import json_option, note, pass_project, print_json, print_table, printable
from whywiki.errors import WhywikiError

if TYPE_CHECKING:
    from whywiki.config import Project
    from whywiki.knowledge.memory.model import Memory, Perspective
    from whywiki.locales import Labels

_EVIDENCE_CHARS = 80
_WHY = {
    "named": "named in the question",
    "table": "routing table",
    "council": "council preset",
    "subject": "its own text",
}


@click.command()
@click.argument("name", required=False)
@json_option
@pass_project
def perspectives(project: Project, name: str | None, as_json: bool) -> None:
    """List the perspectives with their audit, or print one's quick reference.

    \b
    whywiki perspectives
    whywiki perspectives night-operator
    """
    from whywiki.knowledge.memory.tables import Names
    from whywiki.locales import labels_for
    from whywiki.site.pages.perspective_pages import cluster_names

    memory, labels = _memory(project), labels_for(project.language)
    listed = [(c, p) for c, members in cluster_names(memory, labels).items() for p in members]
    if name:
        is_exact = any(perspective.name == name for _, perspective in listed)
        named = [name] if is_exact else Names(memory.perspectives).within(name)[:1]
        if not (listed := [pair for pair in listed if pair[1].name in named]):
            raise WhywikiError(f"No perspective is called {name!r}. See `whywiki perspectives`.")
    if as_json:
        for cluster, perspective in listed:
            print_json({**_row(perspective, labels), "cluster": cluster})
    elif name:
        print(printable(_quick_reference(listed[0][1], labels)))
    elif listed:
        rows = (
            (p.name, cluster, f"{len(p.dimensions)}/5", _state(p), ", ".join(p.missing) or None)
            for cluster, p in listed
        )
        print_table(("NAME", "CLUSTER", "AUDIT", "QUICKREF", "MISSING"), rows)


@click.command()
@click.argument("question", nargs=-1, required=True)
@json_option
@pass_project
def route(project: Project, question: tuple[str, ...], as_json: bool) -> None:
    """Name the perspectives to put a question to, or say that it is too vague.

    \b
    whywiki route "Can we restore last night's backup?"
    """
    from whywiki.knowledge.memory import routing
    from whywiki.locales import labels_for
    from whywiki.text.fitting import shortened

    memory, labels = _memory(project), labels_for(project.language)
    asked = " ".join(question)
    picks = routing.route(asked, memory)
    if as_json:
        rows = [
            {**_row(p.perspective, labels), "why": p.why, "evidence": p.evidence} for p in picks
        ]
        is_vague = bool(memory.perspectives) and not picks
        print_json({"question": asked, "too_vague": is_vague, "perspectives": rows})
    elif picks:
        cells = [
            (
                perspective.name,
                perspective.path,
                f"{_WHY[why]}: {shortened(evidence, _EVIDENCE_CHARS)}",
            )
            for perspective, why, evidence in picks
        ]
        print_table(("NAME", "FULL TEXT", "WHY"), cells)
    elif memory.perspectives:
        print("too vague: say what the question is about, or name a perspective")


def _memory(project: Project) -> Memory:
    from whywiki.store.memory import read_memory

    memory = read_memory(project)
    for problem in memory.problems:
        note(f"{problem.path}: skipped: {problem.message}")
    if not memory.perspectives:
        note("No perspective is in the vault's skills/, or under `memory:`.")
    return memory


def _state(perspective: Perspective) -> str:
    written = perspective.written
    if not written:
        return "compiled"
    return "stale" if written.is_stale else written.state


def _quick_reference(perspective: Perspective, labels: Labels) -> str:
    """Write a quick reference, ending with the fingerprint that a pasted copy is checked by."""
    blocks = [f"## {perspective.title}"]
    for key, lines in perspective.quick_reference.items():
        listed = f" {lines[0]}" if key == "lens" else "".join(f"\n- {line}" for line in lines)
        blocks.append(f"{labels[f'quick:{key}']}:{listed}")
    source = f"{labels['memory:full']}: {perspective.path} (fingerprint {perspective.fingerprint})"
    return "\n\n".join([*blocks, source])


def _row(perspective: Perspective, labels: Labels) -> dict[str, Any]:
    keys = ("name", "title", "path", "url", "version", "missing")
    return {
        **{key: getattr(perspective, key) for key in keys},
        "dimensions": {key: len(found.points) for key, found in perspective.dimensions.items()},
        "quick_reference": _quick_reference(perspective, labels),
        "written_reference": perspective.written and "\n".join(perspective.written.lines),
        "reference_state": _state(perspective),
    }
