"""Time raw logs to a searchable site, beside `agentsview sync` on the same generated logs.

uv run --group bench python bench/logs_speed.py SESSIONS --agentsview EXE [--megabytes 1000]

It needs Linux's `unshare`, which runs the peer with no network.
"""

import argparse
import os
import tempfile
from pathlib import Path

from harness import ENVIRONMENT, Cost
from import_speed import Scratch, executable
from make_logs import write_logs

OURS, PEER = "import + build", "agentsview sync"
PEER_SETTINGS = {
    "AGENTSVIEW_NO_DAEMON": "1",
    "AGENTSVIEW_TELEMETRY_ENABLED": "0",
    "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
}


def timed(scratch: Scratch, *command: str) -> tuple[Cost, float]:
    """Return a command's cost, and the seconds of CPU that it and its workers took."""
    os.sync()  # or it would wait for the disk to take what the step before it wrote
    before = os.times()
    cost = scratch.measure(*command)
    after = os.times()
    user = after.children_user - before.children_user
    return cost, user + after.children_system - before.children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sessions", type=Path, help="a folder of Claude Code and Codex logs")
    parser.add_argument("--agentsview", type=executable, required=True, help="its executable")
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as parent:
        scratch = Scratch(parent)
        write_logs(options.sessions, scratch.home, options.megabytes, options.seed)
        logs = len(list(scratch.home.rglob("*.jsonl")))
        costs, cpu = {}, {}
        for name in ("import", "build"):
            costs[name], cpu[name] = timed(scratch, "whywiki", name)
        cpu[OURS] = sum(cpu.values())
        ours = sum(cost.seconds for cost in costs.values())
        costs[OURS] = Cost(ours, max(cost.megabytes for cost in costs.values()))
        ENVIRONMENT.update(PEER_SETTINGS)
        offline = executable("unshare"), "--map-root-user", "--net"
        costs[PEER], cpu[PEER] = timed(scratch, *offline, options.agentsview, "sync")
        notes = len(list(scratch.wiki.glob("vault/**/*.md")))
    print(f"{options.megabytes:,} MB in {logs:,} logs, which gave {notes:,} notes")
    for name, (seconds, peak) in costs.items():
        times = f"{seconds:7.1f} s {seconds / ours:6.2f} × {OURS} {cpu[name]:7.1f} s of CPU"
        print(f"{name:18}{times} {peak:6.0f} MB")


if __name__ == "__main__":
    main()
