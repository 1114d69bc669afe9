"""Time importing beside two peers, then a huge log and the hook, all in a scratch home.

python bench/import_speed.py SESSIONS [--claude-code-log EXE] [--llmwiki EXE] [--huge-mb 1000]
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

WHYWIKI = (sys.executable, "-m", "whywiki")


class Cost(NamedTuple):
    seconds: float
    megabytes: float


class Scratch:
    """A home folder with an empty wiki in it."""

    def __init__(self, parent: str) -> None:
        self.home = Path(tempfile.mkdtemp(dir=parent))
        self.wiki = self.home / "wiki"
        (self.wiki / "vault").mkdir(parents=True)
        self.run(*WHYWIKI, "init", ".", "--vault", "vault")

    def run(self, *command: object, stdin: str = "") -> Cost:
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.home), "LANG": "C.UTF-8"}
        with tempfile.TemporaryFile() as output:
            start = time.perf_counter()
            process = subprocess.Popen(
                list(map(str, command)),
                cwd=self.wiki,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
            )
            with process.stdin as pipe:
                pipe.write(stdin.encode())
            _, status, usage = os.wait4(process.pid, 0)
            seconds = time.perf_counter() - start
            if status:
                output.seek(0)
                sys.exit(f"{command} failed:\n{output.read().decode()[-2000:]}")
        return Cost(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))

    def lay_out(self, sessions: Path) -> "Scratch":
        """Put each log where its agent would."""
        for log in sessions.rglob("*.jsonl"):
            text = log.read_text(encoding="utf-8")
            if '"session_meta"' in text[:200]:
                place = f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{log.name}"
            else:
                cwd = re.search(r'"cwd": ?"(.*?)"', text)[1]
                place = f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', cwd)}/{log.name}"
            (self.home / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(log, self.home / place)
        return self


def write_huge_log(file: Path, megabytes: int, *, speech: bool) -> None:
    """A session of 10 kB lines: tool output, or in the worst case nothing but speech."""
    with file.open("w", encoding="utf-8") as log:
        for number in range(megabytes * 100):
            text = f"{number} " + "row 織機 of the pattern\n" * 360
            call = {"type": "tool_use", "id": str(number), "name": "Bash", "input": {"n": number}}
            result = {"type": "tool_result", "tool_use_id": str(number), "content": text}
            pair = ([{"type": "text", "text": "Go on."}], text) if speech else ([call], [result])
            for role, content in zip(("assistant", "user"), pair, strict=True):
                entry = {"type": role, "sessionId": file.stem, "uuid": f"{role}{number}"}
                entry |= {"timestamp": "2026-01-01T00:00:00Z", "message": {"content": content}}
                log.write(json.dumps(entry, ensure_ascii=False) + "\n")


def compare(options: argparse.Namespace, parent: str) -> None:
    sync = (options.llmwiki, "sync", "--vault", "vault", "--include-current")
    peers = {
        "claude-code-log": (options.claude_code_log,),
        "llmwiki sync": sync,
        "  --no-auto-build": (*sync, "--no-auto-build"),
    }
    times: dict[str, list[float]] = {}
    for _ in range(options.runs):
        ours = Scratch(parent).lay_out(options.sessions)
        costs = {"import": ours.run(*WHYWIKI, "import"), "build": ours.run(*WHYWIKI, "build")}
        costs["import + build"] = Cost(costs["import"].seconds + costs["build"].seconds, 0)
        costs["rescan"] = ours.run(*WHYWIKI, "import")
        for name, command in peers.items():
            if command[0]:
                costs[name] = Scratch(parent).lay_out(options.sessions).run(*command)
        for name, cost in costs.items():
            times.setdefault(name, []).append(cost.seconds)
    for name, seconds in times.items():
        ratio = median(seconds) / median(times["import + build"])
        print(f"{name:20}{median(seconds):7.2f} s {ratio:6.2f} × import + build")


def huge(megabytes: int, parent: str) -> None:
    for name, speech in (("tool output", False), ("speech", True)):
        scratch = Scratch(parent)
        log = scratch.home / "huge.jsonl"
        write_huge_log(log, megabytes, speech=speech)
        cost = scratch.run(*WHYWIKI, "import", log)
        size = log.stat().st_size / 1e6
        print(f"{size:.0f} MB of {name}: {cost.seconds:.1f} s, peak {cost.megabytes:.0f} MB")
    payload = json.dumps({"hook_event_name": "SessionEnd", "transcript_path": str(log)})
    hooks = []
    for _ in range(5):
        hooks.append(scratch.run(*WHYWIKI, "hook", stdin=payload).seconds * 1000)
        time.sleep(1.5)  # its detached process finds the log unchanged, and ends
    print(f"hook on that log: median {median(hooks):.0f} ms, slowest {max(hooks):.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path, help="a folder of Claude Code and Codex logs")
    parser.add_argument("--claude-code-log", help="that peer's executable")
    parser.add_argument("--llmwiki", help="llm-wiki-plus's executable")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--huge-mb", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as parent:
        compare(options, parent)
        if options.huge_mb:
            huge(options.huge_mb, parent)


if __name__ == "__main__":
    main()
