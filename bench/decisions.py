"""Score decision extraction on projects left out of its training, and refit its weights.

python bench/decisions.py SCORER.py SESSIONS_DIR LABELS.jsonl... [--write]

SCORER.py defines `compare_decisions(found, labels)`, which returns the figures, and
`overlap(quotes, spans, limit)`. SESSIONS_DIR has a folder for each project that the labels name.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from datetime import UTC
from itertools import groupby
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from decision_model import Example, Weights, as_module, fit
from whywiki.config import load_project
from whywiki.knowledge.decisions import weights
from whywiki.knowledge.decisions.committed import with_commits
from whywiki.knowledge.decisions.curate import Curation
from whywiki.knowledge.decisions.extract import findings_of
from whywiki.knowledge.decisions.log import compile_log
from whywiki.knowledge.decisions.matter import matters_of
from whywiki.knowledge.decisions.telling import told
from whywiki.knowledge.decisions.weighing import weigh
from whywiki.knowledge.divided import Divided
from whywiki.knowledge.links import Resolver
from whywiki.model import Record, Turn
from whywiki.wiki import Wiki

Row = dict[str, Any]
Overlap = Callable[[list[str], list[str], int], bool]
QUOTED_CHARS = 400
MAJOR_SHARE, WITHOUT_CALLS_SHARE = 1.5, 0.5  # how much such an example counts


def whywiki(root: Path, *arguments: str) -> None:
    """Run the command with a scratch home, so that it reads none of this machine's logs."""
    home = dict.fromkeys(("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"), str(root.parent / "home"))
    command = [sys.executable, "-m", "whywiki", *arguments]
    subprocess.run(command, cwd=root, env=os.environ | home, check=True, capture_output=True)


def records_of(folders: list[Path]) -> list[Record]:
    """Import the sessions into a throwaway wiki, and load them."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "wiki")
        (root / "vault").mkdir(parents=True)
        whywiki(root, "init", ".", "--vault", "vault")
        whywiki(root, "import", *(str(folder.resolve()) for folder in folders))
        wiki = Wiki(load_project(root))
        return [wiki.load(card.id) for card in wiki.records]


def without_calls(record: Record) -> Record:
    """Return a session as a `## Q1` note keeps it: with no calls, dialogs or plans."""
    spoken = [t for t in record.turns if t.role in ("user", "assistant") and not t.label]
    turns = []
    for role, group in groupby(spoken, lambda turn: turn.role):
        run = list(group)
        joined = Turn(role, "\n\n".join(turn.text for turn in run), run[0].anchor)
        turns += [joined] if role == "assistant" else run
    return replace(record, turns=turns)


def examples_of(
    record: Record, labels: list[Row], overlap: Overlap, share: float
) -> Iterator[Example]:
    """Yield each weighed sentence of a session, and whether one of its labels quotes it."""
    for matter in matters_of(Divided(record)):
        for weighed in weigh(matter) if matter.has_work else ():
            if weighed.remark.place == "commit":  # some labels never quote one
                continue
            said = [weighed.remark.sentence.text]
            quoting = {
                label["weight"]
                for label in labels
                if overlap(said, label.get("evidence", []), QUOTED_CHARS)
            }
            worth = MAJOR_SHARE if "major" in quoting else 1
            yield Example(labels[0]["project"], weighed.features, bool(quoting), share * worth)


def found_with(table: Weights, records: list[Record]) -> list[Row]:
    """Return what `whywiki decisions --json` would print under these weights."""
    weights.WEIGHTS.clear()
    weights.WEIGHTS.update(table)
    by_id = {record.id: record for record in records}
    divided = {record.id: Divided(record) for record in records}
    episodes = {key: one.episodes for key, one in divided.items()}
    findings = {
        key: with_commits(findings_of(one, UTC), one.episodes, one.record, UTC)
        for key, one in divided.items()
    }
    log = compile_log(by_id, findings, episodes, lambda: Resolver([], []), Curation())
    return [
        {
            "session_id": decision.record.session_id,
            "choice": [excerpt.text for _, excerpt in decision.quoted("choice")],
            "reason": [excerpt.text for _, excerpt in decision.quoted("reasons")],
            "outcome": told(decision, "outcome"),
            "status": decision.status,
            "may_be_replaced_by": decision.may_be_replaced_by,
        }
        for decision in log.decisions
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer")
    parser.add_argument("sessions", type=Path)
    parser.add_argument("labels", type=Path, nargs="+")
    parser.add_argument("--write", action="store_true", help="replace weights.py")
    args = parser.parse_args()
    scorer = runpy.run_path(args.scorer)
    sets = {
        file.stem: [json.loads(line) for line in file.read_text("utf-8").splitlines()]
        for file in args.labels
    }
    by_session: dict[str | None, list[Row]] = {}
    for label in (label for labels in sets.values() for label in labels):
        by_session.setdefault(label["session"], []).append(label)
    projects = sorted({labels[0]["project"] for labels in by_session.values()})
    imported = records_of([args.sessions / project for project in projects])
    imported = [record for record in imported if record.session_id in by_session]
    forms = [
        ("imported", imported, 1.0),
        ("without calls", [without_calls(record) for record in imported], WITHOUT_CALLS_SHARE),
    ]
    examples = [
        example
        for _, records, share in forms
        for record in records
        for example in examples_of(record, by_session[record.session_id], scorer["overlap"], share)
    ]
    if args.write:
        Path(weights.__file__).write_text(as_module(fit(examples)), "utf-8")
    without = {name: fit([e for e in examples if e.project != name]) for name in projects}
    for form, records, _ in forms:
        found = []
        for project, table in without.items():
            own = [r for r in records if by_session[r.session_id][0]["project"] == project]
            found += found_with(table, own)
        for name, labels in sets.items():
            figures = scorer["compare_decisions"](found, labels)
            print(form, name, {key: round(value, 2) for key, value in figures.items()})


if __name__ == "__main__":
    main()
