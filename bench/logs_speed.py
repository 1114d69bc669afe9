"""Time raw logs to a searchable site, beside `agentsview sync` on the same generated logs.

uv run --group bench python bench/logs_speed.py SESSIONS --agentsview EXE [--megabytes 1000]

It needs Linux's `unshare`, which runs the peer with no network.
"""

import argparse
import tempfile
from pathlib import Path

from harness import ENVIRONMENT, Cost
from import_speed import Scratch, executable
from make_logs import write_logs

PEER_SETTINGS = {
    "AGENTSVIEW_NO_DAEMON": "1",
    "AGENTSVIEW_TELEMETRY_ENABLED": "0",
    "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
}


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
        costs = {name: scratch.measure("whywiki", name) for name in ("import", "build")}
        ours = sum(cost.seconds for cost in costs.values())
        costs["import + build"] = Cost(ours, max(cost.megabytes for cost in costs.values()))
        ENVIRONMENT.update(PEER_SETTINGS)
        offline = executable("unshare"), "--map-root-user", "--net"
        costs["agentsview sync"] = scratch.measure(*offline, options.agentsview, "sync")
        notes = len(list(scratch.wiki.glob("vault/**/*.md")))
    print(f"{options.megabytes:,} MB in {logs:,} logs, which gave {notes:,} notes")
    for name, (seconds, peak) in costs.items():
        print(f"{name:18}{seconds:7.1f} s {seconds / ours:6.2f} × import + build {peak:6.0f} MB")


if __name__ == "__main__":
    main()
