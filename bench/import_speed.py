"""Time importing beside two peers, then a huge log and the hook, all in a scratch home.

uv run --group bench python bench/import_speed.py SESSIONS [--llmwiki EXE] [--huge-mb 1000]
"""

import argparse
import json
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from harness import BIN, ENVIRONMENT, Cost, measure, run
from make_logs import place_in_home

# Each would lead a tool out of the scratch home.
ELSEWHERE = (
    "XDG_CONFIG_HOME",
    "COPILOT_HOME",
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "OPENCLAW_STATE_DIR",
)


class Scratch:
    """A home folder with an empty wiki in it. Commands use the one that was made last."""

    def __init__(self, parent: str) -> None:
        self.home = Path(tempfile.mkdtemp(dir=parent))
        self.wiki = self.home / "wiki"
        (self.wiki / "vault").mkdir(parents=True)
        for name in ELSEWHERE:
            ENVIRONMENT.pop(name, None)
        for name in ("HOME", "USERPROFILE", "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
            ENVIRONMENT[name] = str(self.home)
        run(self.wiki, "whywiki", "init", ".", "--vault", "vault")

    def measure(self, *command: str) -> Cost:
        return measure(self.wiki, *command)

    def lay_out(self, sessions: Path) -> "Scratch":
        """Put each log where its agent would."""
        for log in sessions.rglob("*.jsonl"):
            place = place_in_home(log.name, log.read_bytes())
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
        costs = {
            "import": ours.measure("whywiki", "import"),
            "build": ours.measure("whywiki", "build"),
        }
        costs["import + build"] = Cost(costs["import"].seconds + costs["build"].seconds, 0)
        costs["rescan"] = ours.measure("whywiki", "import")
        for name, command in peers.items():
            if command[0]:
                costs[name] = Scratch(parent).lay_out(options.sessions).measure(*command)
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
        cost = scratch.measure("whywiki", "import", str(log))
        size = log.stat().st_size / 1e6
        print(f"{size:.0f} MB of {name}: {cost.seconds:.1f} s, peak {cost.megabytes:.0f} MB")
    payload = json.dumps({"hook_event_name": "SessionEnd", "transcript_path": str(log)})
    hooks = []
    for _ in range(5):
        started, hook = time.perf_counter(), [BIN / "whywiki", "hook"]
        subprocess.run(hook, input=payload.encode(), cwd=scratch.wiki, env=ENVIRONMENT, check=True)
        hooks.append((time.perf_counter() - started) * 1000)
        time.sleep(1.5)  # its detached process finds the log unchanged, and ends
    print(f"hook on that log: median {median(hooks):.0f} ms, slowest {max(hooks):.0f} ms")


def executable(name: str) -> str:
    if not (found := shutil.which(name)):
        raise ValueError(name)
    return str(Path(found).absolute())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path, help="a folder of Claude Code and Codex logs")
    parser.add_argument("--claude-code-log", type=executable, help="that peer's executable")
    parser.add_argument("--llmwiki", type=executable, help="llm-wiki-plus's executable")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--huge-mb", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as parent:
        compare(options, parent)
        if options.huge_mb:
            huge(options.huge_mb, parent)


if __name__ == "__main__":
    main()
