"""Write a home folder of agents' logs of any size, in the proportions of real ones.

uv run --group bench python bench/make_logs.py SESSIONS HOME [--megabytes 1000]

Published sessions usually have their tool text cut short. Here it is lengthened again, with lines
of other tool text, until speech is a few per cent of the bytes. Then the sessions are repeated
under new ids and in earlier years.
"""

import argparse
import random
import re
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

SPEECH_SHARE = 0.03
LONG_TEXT_CHARS = 200  # shorter tool text was never cut
SPREAD = 1.3  # of the logarithm of a text's length: most are short, and a few are very long
TOOL_KEYS = {"toolUseResult", "output", "stdout", "aggregated_output", "old_string", "new_string"}
ID = re.compile(rb"\b[0-9a-f]{4}(?=[0-9a-f]{4}(?:-[0-9a-f]{4}){3}-)")
YEAR = re.compile(rb'(?<=")20\d\d(?=-\d\d-\d\dT)')

Place = tuple[Any, Any]  # an object or a list, and the key of a text in it


def place_in_home(name: str, log: bytes) -> str:
    """Return where its agent would keep a log."""
    if b'"session_meta"' in log[:200]:
        return f".codex/sessions/2026/01/01/rollout-2026-01-01T00-00-00-{name}"
    cwd = re.search(rb'"cwd": ?"(.*?)"', log)[1].decode()
    return f".claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', cwd)}/{name}"


def long_tool_texts(value: Any, is_tools: bool = False) -> Iterator[Place]:
    if isinstance(value, dict):
        is_tools = is_tools or value.get("type") == "tool_result"
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        is_within = is_tools or key in TOOL_KEYS
        if isinstance(item, dict | list):
            yield from long_tool_texts(item, is_within)
        elif is_within and isinstance(item, str) and len(item) >= LONG_TEXT_CHARS:
            yield value, key


def speech_bytes(entry: dict[str, Any]) -> int:
    message = entry.get("message") or entry.get("payload")
    if not isinstance(message, dict) or message.get("role") not in ("user", "assistant"):
        return 0
    content = message.get("content") or ""
    texts = [content] if isinstance(content, str) else [part.get("text", "") for part in content]
    return len("".join(texts).encode())


def lengthened(sessions: Path, seed: int) -> dict[str, bytes]:
    """Return each log by its file's name, with its tool text made as long as it is in life."""
    files, chance = sorted(sessions.rglob("*.jsonl")), random.Random(seed)
    logs = {file.name: msgspec.json.Decoder().decode_lines(file.read_bytes()) for file in files}
    entries = [entry for log in logs.values() for entry in log]
    places = list(long_tool_texts(entries))
    lines = sorted({line for holder, key in places for line in holder[key].split("\n")})
    line_bytes = len(msgspec.json.encode(lines)) / len(lines)
    lacking = sum(map(speech_bytes, entries)) / SPEECH_SHARE - sum(f.stat().st_size for f in files)
    weights = [chance.lognormvariate(0, SPREAD) for _ in places]
    lines_per_weight = max(0, lacking) / line_bytes / sum(weights)
    for (holder, key), weight in zip(places, weights, strict=True):
        first, _, rest = holder[key].partition("\n")
        added = chance.choices(lines, k=round(weight * lines_per_weight))
        holder[key] = "\n".join([first, *added, rest])
    return {name: msgspec.json.Encoder().encode_lines(log) for name, log in logs.items()}


def as_copy(text: bytes, number: int) -> bytes:
    """Give a log other ids and times, or it would be taken for a fork of its original."""
    text = ID.sub(lambda found: b"%04x" % ((int(found[0], 16) + number) % 0x10000), text)
    return YEAR.sub(lambda found: b"%d" % (int(found[0]) - number), text)


def write_logs(sessions: Path, home: Path, megabytes: int, seed: int = 0) -> None:
    """Fill `home` with about so many megabytes of logs."""
    logs, room = list(lengthened(sessions, seed).items()), megabytes * 1_000_000
    random.Random(seed).shuffle(logs)
    for number in count():
        for name, log in logs:
            file = home / place_in_home(as_copy(name.encode(), number).decode(), log)
            file.parent.mkdir(parents=True, exist_ok=True)
            room -= file.write_bytes(as_copy(log, number) if number else log)
            if room <= 0:
                return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sessions", type=Path, help="a folder of Claude Code and Codex logs")
    parser.add_argument("home", type=Path)
    parser.add_argument("--megabytes", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    write_logs(options.sessions, options.home, options.megabytes, options.seed)


if __name__ == "__main__":
    main()
