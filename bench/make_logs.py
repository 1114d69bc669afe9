"""Write a home folder of agents' logs of any size, in the proportions of real ones.

uv run --group bench python bench/make_logs.py SESSIONS HOME [--megabytes 1000]

Published sessions usually lack their encrypted thinking and progress lines, and have their tool
text cut short. Here the first two are put back, and tool text is lengthened with more from the same
folder, until speech is a few per cent of the bytes. Then the sessions are repeated under new ids
and in earlier years.
"""

import argparse
import base64
import random
import re
import uuid
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import msgspec

SPEECH_SHARE = 0.03
LONG_TEXT_CHARS = 200  # shorter tool text was never cut
SPREAD = 1.3  # of the logarithm of a text's length: most are short, and a few are very long
ENCRYPTED_BYTES = {"signature": 2_000, "encrypted_content": 240}  # the means in unedited logs
PROGRESS_PER_RESULT = 0.5
ENVELOPE = ("isSidechain", "userType", "cwd", "sessionId", "version", "gitBranch", "timestamp")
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


def restored(log: list[dict[str, Any]], chance: random.Random) -> Iterator[dict[str, Any]]:
    """Yield a log's entries with the bulk that no reader shows."""
    for entry in log:
        message = entry.get("message") or entry.get("payload")
        content = message.get("content") if isinstance(message, dict) else None
        for part in content if isinstance(content, list) else [message]:
            for key, size in ENCRYPTED_BYTES.items():
                if isinstance(part, dict) and part.get(key):
                    part[key] = base64.b64encode(chance.randbytes(size)).decode()
        if "toolUseResult" in entry and chance.random() < PROGRESS_PER_RESULT:
            yield {key: entry.get(key) for key in ENVELOPE} | {
                "type": "progress",
                "uuid": str(uuid.UUID(bytes=chance.randbytes(16))),
                "parentUuid": entry.get("parentUuid"),
                "data": {"type": "hook_progress", "hookEvent": "PreToolUse", "command": "check"},
            }
        yield entry


def lengthened(sessions: Path, seed: int) -> dict[str, bytes]:
    """Return each log by its file's name, with its tool text made as long as it is in life."""
    chance, encode = random.Random(seed), msgspec.json.Encoder().encode_lines
    logs = {
        file: list(restored(msgspec.json.Decoder().decode_lines(file.read_bytes()), chance))
        for file in sorted(sessions.rglob("*.jsonl"))
    }
    # The places of one entry grow alike, since Claude Code writes each result twice.
    growing: list[tuple[Path, list[Place], float]] = []
    texts: dict[Path, list[str]] = {}
    for file, log in logs.items():
        for entry in log:
            if places := list(long_tool_texts(entry)):
                growing.append((file.parent, places, chance.lognormvariate(0, SPREAD)))
                texts.setdefault(file.parent, []).extend(holder[key] for holder, key in places)
    entries = [entry for log in logs.values() for entry in log]
    lacking = sum(map(speech_bytes, entries)) / SPEECH_SHARE - len(encode(entries))
    text_bytes = {folder: len(encode(held)) / len(held) for folder, held in texts.items()}
    bytes_per_weight = max(0, lacking) / sum(len(places) * weight for _, places, weight in growing)
    for folder, places, weight in growing:
        wanted = round(weight * bytes_per_weight / text_bytes[folder])
        added = chance.choices(texts[folder], k=wanted)
        for holder, key in places:
            first, _, rest = holder[key].partition("\n")
            holder[key] = "\n".join([first, *added, rest])
    return {file.name: encode(log) for file, log in logs.items()}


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
