"""Build one vault with whywiki, plain MkDocs Material and Zensical, and print the ratios.

uv run --group bench python bench/build_speed.py VAULT
"""

import argparse
import os
import shutil
import tempfile
from pathlib import Path

from harness import Cost, measure, start_wiki

# The peers at their fastest. A full navigation would slow both a great deal, and Zensical's
# default extensions nearly double its time.
PEER_CONFIG = """\
site_name: Peer
theme: {name: material, language: ja, font: false}
nav: [index.md]
plugins: [search]
markdown_extensions: [toc, tables, fenced_code]
"""
NO_VALIDATION = {
    "mkdocs": "validation: {omitted_files: ignore, links: {not_found: ignore, anchors: ignore}}",
    "zensical": "validation: false",
}


def start_peer(folder: Path, vault: Path, tool: str) -> Path:
    shutil.copytree(vault, folder / "docs")
    (folder / "docs/index.md").write_text("# Home\n")
    (folder / "mkdocs.yml").write_text(PEER_CONFIG + NO_VALIDATION[tool])
    return folder


def cold(folder: Path, tool: str) -> Cost:
    for derived in ("site", ".cache", ".whywiki"):
        shutil.rmtree(folder / derived, ignore_errors=True)
    if hasattr(os, "sync"):
        os.sync()  # or this build would pay for writing out the last one
    return measure(folder, tool, "build")


def after_edit(folder: Path, tool: str, note: Path) -> Cost:
    with note.open("a", encoding="utf-8") as file:
        file.write("\nOne more line.\n")
    return measure(folder, tool, "build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vault", type=Path, help="a folder of Markdown notes")
    parser.add_argument("--runs", type=int, default=3, help="the median is reported")
    args = parser.parse_args()
    notes = sorted(args.vault.rglob("*.md"))
    note = notes[len(notes) // 2].relative_to(args.vault)

    with tempfile.TemporaryDirectory() as scratch:
        ours = start_wiki(Path(scratch, "ours"), args.vault)
        material = start_peer(Path(scratch, "material"), args.vault, "mkdocs")
        zensical = start_peer(Path(scratch, "zensical"), args.vault, "zensical")
        jobs = {
            ("cold", "whywiki"): lambda: cold(ours, "mkdocs"),
            ("one edit", "whywiki"): lambda: after_edit(ours, "whywiki", ours / "vault" / note),
            ("cold", "MkDocs Material"): lambda: cold(material, "mkdocs"),
            ("cold", "Zensical"): lambda: cold(zensical, "zensical"),
            ("one edit", "Zensical"): lambda: after_edit(
                zensical, "zensical", zensical / "docs" / note
            ),
        }
        rounds = [{name: job() for name, job in jobs.items()} for _ in range(args.runs)]
        sizes = [file.stat().st_size for file in (ours / "site").rglob("*") if file.is_file()]

    costs = {name: sorted(each[name] for each in rounds)[args.runs // 2] for name in jobs}
    print(f"{len(notes)} notes, {os.cpu_count()} cores, median of {args.runs}")
    print(f"{'build':10}{'tool':17}{'seconds':>8}{'× ours':>8}{'peak MB':>9}")
    for (build, tool), cost in sorted(costs.items(), key=lambda row: (row[0][0], row[1])):
        ratio = cost.seconds / costs[build, "whywiki"].seconds
        print(f"{build:10}{tool:17}{cost.seconds:8.1f}{ratio:8.2f}{cost.megabytes:9.0f}")
    print(f"Our site: {len(sizes)} files, {sum(sizes) / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
