"""Build one vault with whywiki and its peers, side by side, and print the ratios.

uv run --group bench python bench/build_speed.py VAULT --hugo HUGO --pagefind PAGEFIND
"""

import argparse
import json
import os
import shutil
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import peers
from harness import Cost, get, measure, run, serving, start_wiki
from peers import Builder


def build(builder: Builder) -> Cost:
    if hasattr(os, "sync"):
        os.sync()  # or this build would pay for writing out the last one
    costs = [measure(builder.folder, *command) for command in builder.commands]
    return Cost(sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def cold(builder: Builder) -> Cost:
    for derived in ("site", ".cache", ".whywiki", "resources"):
        shutil.rmtree(builder.folder / derived, ignore_errors=True)
    return build(builder)


def edit(note: Path) -> str:
    word = f"edit{time.time_ns()}"
    with note.open("a", encoding="utf-8") as file:
        file.write(f"\nOne more line: {word}.\n")
    return word


def add_beside(note: Path) -> None:
    """The same text, as another session."""
    text = note.read_bytes().replace(b"\nsession_id:", b"\ncopy_of:")
    note.with_stem(f"{note.stem}-copy").write_bytes(text)


def served_edit(wiki: Path, note: Path) -> Cost:
    """From saving a note until the open page has been told to reload, and shows the new line."""
    with serving(wiki) as address:
        page = get(address + "records/all/")
        epoch = page.rpartition("livereload(")[2].partition(",")[0]
        url = record_url(wiki, note)
        started, word = time.perf_counter(), edit(wiki / "vault" / note)
        get(f"{address}livereload/{epoch}/0")
        if word not in get(address + url):
            raise SystemExit("The page did not show the edit.")
        return Cost(time.perf_counter() - started, 0)


def record_url(wiki: Path, note: Path) -> str:
    return json.loads(run(wiki, "whywiki", "show", note.as_posix(), "--json"))["url"]


def size_of(site: Path) -> str:
    sizes = [file.stat().st_size for file in site.rglob("*") if file.is_file()]
    return f"{len(sizes):,} files, {sum(sizes) / 1e6:.0f} MB"


def ours(name: str, folder: Path, vault: Path, tool: str = "whywiki") -> Builder:
    return Builder(name, start_wiki(folder, vault), folder / "vault", [(tool, "build")])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vault", type=Path, help="a folder of Markdown notes")
    parser.add_argument("--hugo", type=Path, required=True, help="Hugo's program")
    parser.add_argument("--pagefind", type=Path, required=True, help="that of Pagefind extended")
    parser.add_argument(
        "--large", type=Path, help="a larger vault, which only whywiki builds, once"
    )
    parser.add_argument("--runs", type=int, default=3, help="the median is reported")
    parser.add_argument(
        "--quick",
        action="store_true",
        help="one cold build each, and nothing through MkDocs",
    )
    args = parser.parse_args()
    notes = sorted(args.vault.rglob("*.md"))

    with tempfile.TemporaryDirectory() as name:
        scratch, programs = Path(name), (args.hugo.absolute(), args.pagefind.absolute())
        wiki = ours("whywiki", scratch / "ours", args.vault)
        zensical = peers.zensical(scratch / "zensical", args.vault)
        builders = [
            wiki,
            zensical,
            peers.hugo_with_pagefind(scratch / "hugo", args.vault, *programs),
        ]
        if not args.quick:
            builders.append(ours("whywiki, by mkdocs", scratch / "plugin", args.vault, "mkdocs"))
            builders.append(peers.material(scratch / "material", args.vault))
        costs = defaultdict(list)
        for number in range(1, args.runs + 1):
            note = notes[len(notes) * number // (args.runs + 1)].relative_to(args.vault)
            for builder in builders if number == 1 or not args.quick else ():
                costs["cold", builder.name].append(cold(builder))
            for builder in (wiki, zensical):
                edit(builder.notes / note)
                costs["one edit", builder.name].append(build(builder))
                add_beside(builder.notes / note)
                costs["new note", builder.name].append(build(builder))
            if not args.quick:
                costs["serve", wiki.name].append(served_edit(wiki.folder, note))
        sizes = {builder.name: size_of(builder.folder / "site") for builder in builders}
        if args.large:
            large = ours("whywiki, large", scratch / "large", args.large)
            costs["cold", large.name].append(cold(large))
            sizes[large.name] = size_of(large.folder / "site")

    medians = {job: sorted(each)[len(each) // 2] for job, each in costs.items()}
    print(f"{len(notes)} notes, {os.cpu_count()} cores, median of {args.runs}")
    print(f"{'build':10}{'tool':20}{'seconds':>8}{'× ours':>8}{'peak MB':>9}")
    for (job, tool), cost in sorted(medians.items(), key=lambda row: (row[0][0], row[1])):
        ratio = cost.seconds / medians[job, "whywiki"].seconds
        size = sizes[tool] if job == "cold" else ""
        print(f"{job:10}{tool:20}{cost.seconds:8.1f}{ratio:8.2f}{cost.megabytes:9.0f}  {size}")


if __name__ == "__main__":
    main()
