"""Time the same questions on a vault and on a larger one, as commands and through MCP.

uv run --group bench python bench/query_speed.py VAULT LARGER_VAULT
"""

import argparse
import json
import random
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import anyio
from mcp import Client, StdioServerParameters

from harness import BIN, ENVIRONMENT, run, start_wiki

COMMANDS, WARM_CALLS, NEW_NOTES = 5, 20, 3


def seconds_of(wiki: Path, *arguments: str) -> float:
    started = time.perf_counter()
    run(wiki, "whywiki", *arguments)
    return time.perf_counter() - started


def commit_a_file(wiki: Path) -> None:
    """`why` needs a checkout."""
    commit = ["-c", "user.name=Bench", "-c", "user.email=bench@example.org", "commit", "-m", "Add"]
    for arguments in (["init"], ["add", "mkdocs.yml"], commit):
        subprocess.run(["git", *arguments], cwd=wiki, check=True, capture_output=True)


async def through_mcp(wiki: Path, words: list[str]) -> dict[str, float]:
    arguments = ["mcp", "-f", str(wiki)]
    server = StdioServerParameters(command=str(BIN / "whywiki"), args=arguments, env=ENVIRONMENT)
    async with Client(server) as client:

        async def search(query: str, expected: str = "") -> float:
            started = time.perf_counter()
            result = await client.call_tool("search", {"query": query})
            if result.is_error or expected not in str(result.content):
                raise SystemExit(f"{query}: {result.content}")
            return time.perf_counter() - started

        warm = [await search(word) for word in words]
        after = []
        for number in range(NEW_NOTES):
            (wiki / f"vault/new {number}.md").write_text(f"A quokka{number} was seen.")
            after.append(await search(f"quokka{number}", expected="was seen"))
    return {"MCP search, warm": median(warm), "MCP search, new note": median(after)}


def timings(wiki: Path) -> dict[str, float]:
    commit_a_file(wiki)
    found = {"search, empty cache": seconds_of(wiki, "search", "cache")}
    topics = [
        json.loads(row)["name"] for row in run(wiki, "whywiki", "topics", "--json").splitlines()
    ]
    words = random.Random(0).sample(topics, min(WARM_CALLS, len(topics)))
    for command in ("search", "brief"):
        found[command] = median(seconds_of(wiki, command, "--", w) for w in words[:COMMANDS])
    found["why"] = median(seconds_of(wiki, "why", "mkdocs.yml:1") for _ in range(COMMANDS))
    return found | anyio.run(through_mcp, wiki, words)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vaults", type=Path, nargs=2)
    columns = []
    for vault in parser.parse_args().vaults:
        with tempfile.TemporaryDirectory() as scratch:
            columns.append(timings(start_wiki(Path(scratch), vault)))
    plain, large = columns
    print(f"{'seconds':22}{'plain':>8}{'large':>8}{'ratio':>7}")
    for name in plain:
        print(f"{name:22}{plain[name]:8.3f}{large[name]:8.3f}{large[name] / plain[name]:7.1f}")


if __name__ == "__main__":
    main()
