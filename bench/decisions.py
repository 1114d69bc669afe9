"""Score decision extraction per project, on imported sessions and on their `## Q1` form.

python bench/decisions.py SCORER.py SESSIONS_DIR LABELS.jsonl...

SCORER.py must define `compare_decisions(found, labels)`, which returns the figures.
"""

import argparse
import json
import os
import runpy
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from whywiki.config import load_project
from whywiki.model import Record
from whywiki.wiki import Wiki


def whywiki(root: Path, *arguments: str) -> str:
    """Run the command with a scratch home, so that it reads none of this machine's logs."""
    home = dict.fromkeys(("HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME"), str(root.parent / "home"))
    command = [sys.executable, "-m", "whywiki", *arguments]
    return subprocess.check_output(command, cwd=root, env=os.environ | home, encoding="utf-8")


def new_wiki(root: Path) -> Path:
    (root / "vault").mkdir(parents=True)
    whywiki(root, "init", ".", "--vault", "vault")
    return root


def old_note(record: Record) -> str:
    """What the old converters kept: no tool calls, and so no dialogs or plans, and no times."""
    kept = [turn for turn in record.turns if turn.role != "tool" and not turn.label]
    parts = [
        f'---\ndate: {record.date}\nsource: "Claude Code"\nsession_id: {record.session_id}\n---'
    ]
    numbers: Counter[str] = Counter()
    for letter, turns in groupby(kept, lambda turn: "A" if turn.role == "assistant" else "Q"):
        texts = [turn.text for turn in turns]
        for text in ["\n\n".join(texts)] if letter == "A" else texts:
            numbers[letter] += 1
            parts.append(f"## {letter}{numbers[letter]}\n{text}")
    return "\n\n".join(parts) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scorer")
    parser.add_argument("sessions", type=Path)
    parser.add_argument("labels", type=Path, nargs="+")
    args = parser.parse_args()
    compare = runpy.run_path(args.scorer)["compare_decisions"]
    with tempfile.TemporaryDirectory() as scratch:
        imported, old = new_wiki(Path(scratch, "imported")), new_wiki(Path(scratch, "old"))
        whywiki(imported, "import", str(args.sessions.resolve()))
        wiki = Wiki(load_project(imported))
        for card in wiki.records:
            (old / "vault" / f"{card.id}.md").write_text(old_note(wiki.load(card.id)), "utf-8")
        projects = {record.session_id: record.value("project") for record in wiki.records}
        for root in (imported, old):
            found = [json.loads(x) for x in whywiki(root, "decisions", "--json").splitlines()]
            for file in args.labels:
                groups = defaultdict(list)
                for label in map(json.loads, file.read_text("utf-8").splitlines()):
                    groups["all"].append(label)
                    groups[projects[label["session"]]].append(label)
                for project, labels in groups.items():
                    figures = {k: round(v, 2) for k, v in compare(found, labels).items()}
                    print(root.name, file.stem, project, json.dumps(figures))


if __name__ == "__main__":
    main()
