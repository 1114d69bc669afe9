"""Time every command and kind of page on vaults of several sizes, to see what outgrows its job.

uv run --group bench python bench/scaling.py VAULT... [--extremes]
"""

import argparse
import json
import random
import shutil
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from brief_speed import write_reflections
from harness import get, measure, run, serving, start_wiki
from search_speed import served

PAGES = ("", "decisions/", "topics/", "timeline/", "memory/", "records/all/")
Timings = Iterator[tuple[str, float]]


def commands(wiki: Path) -> Timings:
    yield "build, cold", (cost := measure(wiki, "whywiki", "build")).seconds
    yield "  its peak, GB", cost.megabytes / 1000
    record = json.loads(run(wiki, "whywiki", "list", "--json").splitlines()[0])
    for command in (
        "build",
        "list",
        f"show {record['id']}",
        "search データベース",
        "topics",
        "decisions",
        "brief cache",
        "memory",
        "publish-report",
        "backfill",
        "lint --fail-on never",
        "export ../shared",
        "build --markdown ../markdown",
        "reflect --lesson Measure",
    ):
        label = " ".join(command.split()[: 1 + ("markdown" in command)])
        yield label, measure(wiki, "whywiki", *command.split()).seconds
    yield "build, one more line", measure(wiki, "whywiki", "build").seconds
    started = time.perf_counter()
    with serving(wiki) as address:
        yield "serve, to the home page", time.perf_counter() - started
        started = time.perf_counter()
        get(f"{address}topics/")
        yield "serve, then topics/", time.perf_counter() - started


def pages(site: Path) -> Timings:
    """The fixed pages, and the largest of each other kind, until Chromium has loaded them."""
    urls = {f"page /{url}": url for url in PAGES if (site / url).exists()}
    for kind in ("decisions", "topics", "timeline", "records"):
        if files := list(site.glob(f"{kind}/*/index.html")):
            largest = max(files, key=lambda file: file.stat().st_size)
            urls[f"largest of {kind}"] = f"{kind}/{largest.parent.name}/"
    with sync_playwright() as playwright, served(site) as address:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for label, url in urls.items():
            with browser.new_context() as context:
                page = context.new_page()
                page.goto(address + url, timeout=300_000)
                yield label, page.evaluate("performance.now()") / 1000


def extremes(folder: Path, vault: Path) -> Iterator[Path]:
    """One note of 50 MB, made of the vault's lines; and 100,000 reflections."""
    lines = [line for note in vault.rglob("*.md") for line in note.read_bytes().split(b"\n\n")[1:]]
    chance, size = random.Random(0), 0
    (big := folder / "50 MB note").mkdir()
    with (big / "note.md").open("wb") as file:
        file.write(b"---\nsource: ChatGPT\ndate: 2026-01-01\n---\n\n")
        while size < 50_000_000:
            size += file.write(chance.choice(lines) + b"\n\n")
    yield big
    (many := folder / "100k lines").mkdir()
    write_reflections(many / "reflections.jsonl", [], 100_000)
    yield many


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vaults", type=Path, nargs="+")
    parser.add_argument("--extremes", action="store_true", help=extremes.__doc__)
    args = parser.parse_args()
    columns = {}
    with tempfile.TemporaryDirectory() as name:
        extra = extremes(Path(name), args.vaults[0]) if args.extremes else ()
        for vault in (*args.vaults, *extra):
            with tempfile.TemporaryDirectory() as scratch:
                wiki = start_wiki(Path(scratch, "wiki"), vault)
                title = f"{len(columns) + 1}:{vault.name}"  # two vaults may have one name
                columns[title] = dict([*commands(wiki), *pages(wiki / "site")])
    print(f"{'seconds':26}" + "".join(f"{name:>14}" for name in columns))
    for label in dict.fromkeys(label for column in columns.values() for label in column):
        cells = (f"{c[label]:14.2f}" if label in c else " " * 14 for c in columns.values())
        print(f"{label:26}{''.join(cells)}")


if __name__ == "__main__":
    main()
