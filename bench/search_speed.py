"""Measure search on a vault: agreement with grep, download, and time beside Pagefind.

uv run --group bench python bench/search_speed.py VAULT --pagefind PAGEFIND
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import mean, median
from urllib.parse import quote

from playwright.sync_api import Browser, sync_playwright

from harness import run, start_wiki

# Pagefind's own API, without its interface.
PAGEFIND_SCRIPT = """<script type="module">
const pagefind = await import("../pagefind/pagefind.js");
const { results } = await pagefind.search(new URLSearchParams(location.search).get("q"));
const hit = document.createElement("p");
hit.dataset.hit = hit.textContent = (await results[0]?.data())?.excerpt ?? "none";
document.body.append(hit);
</script>"""
EMPTY_PAGE = '<!doctype html><html lang="ja"><meta charset="utf-8"><body></body>'
NOTE_FIRST_HIT = """new MutationObserver(() => {
  if (document.querySelector("[data-hit]")) window.firstHit ??= performance.now();
}).observe(document, { childList: true, subtree: true });"""
SEARCH_BYTES = """performance.getEntriesByType("resource")
  .filter(({ name }) => /search\\/data|whywiki\\/.*js/.test(name))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""


def fold(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


def pick_keywords(texts: list[str], count: int, seed: int) -> list[str]:
    """Runs of kanji or katakana from random places, so common words come up more often."""
    chance, keywords = random.Random(seed), []
    while len(keywords) < count:
        if words := re.findall("[一-鿿]{2,6}|[ァ-ヺー]{3,10}", chance.choice(texts)):
            keywords.append(chance.choice(words))
    return keywords


def against_grep(wiki: Path, texts: dict[str, str], keywords: list[str]) -> tuple[float, float]:
    recalls, precisions = [], []
    for keyword in keywords:
        output = run(wiki, "whywiki", "search", keyword, "--json", "-n", str(len(texts)))
        found = {hit["path"] for hit in json.loads(output)["hits"]}
        wanted = {path for path, text in texts.items() if keyword in text}
        recalls.append(len(found & wanted) / len(wanted))
        precisions.append(len(found & wanted) / len(found) if found else 0)
    return mean(recalls), mean(precisions)


def command_seconds(wiki: Path, keyword: str) -> float:
    started = time.perf_counter()
    run(wiki, "whywiki", "search", keyword)
    return time.perf_counter() - started


@contextmanager
def served(site: Path) -> Iterator[str]:
    command = [sys.executable, "-u", "-m", "http.server", "0", "--bind", "127.0.0.1", "-d", site]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            yield re.search(r"http://[\d.:]+/", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def first_search(browser: Browser, url: str) -> tuple[float, int]:
    """Milliseconds from navigation to the first hit with an empty cache, and our bytes."""
    with browser.new_context() as context:
        page = context.new_page()
        page.add_init_script(NOTE_FIRST_HIT)
        page.goto(url, wait_until="networkidle")
        page.wait_for_function("window.firstHit")
        return page.evaluate("firstHit"), page.evaluate(SEARCH_BYTES)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vault", type=Path, help="a folder of Markdown notes, some in Japanese")
    parser.add_argument("--pagefind", type=Path, help="the program of Pagefind extended")
    parser.add_argument("--keywords", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    texts = {
        file.relative_to(args.vault).as_posix(): fold(file.read_text("utf-8"))
        for file in sorted(args.vault.rglob("*.md"))
    }
    keywords = pick_keywords(list(texts.values()), args.keywords, args.seed)

    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        wiki = start_wiki(Path(scratch), args.vault)
        run(wiki, "whywiki", "build")
        print(
            "Against grep: recall {:.3f}, precision {:.3f}".format(
                *against_grep(wiki, texts, keywords)
            )
        )
        print(f"whywiki search: {median(command_seconds(wiki, word) for word in keywords):.2f} s")
        pages = {"whywiki": "search/"}
        if args.pagefind:
            options = ["--glob", "records/*/index.html", "--root-selector", "article"]
            command = [args.pagefind, "--site", wiki / "site", "--force-language", "ja", *options]
            subprocess.run(command, check=True, capture_output=True)
            themed = (wiki / "site/about/index.html").read_text("utf-8")
            for name, html in (("themed", themed), ("empty", EMPTY_PAGE)):
                html = html.replace("</body>", f"{PAGEFIND_SCRIPT}</body>")
                (wiki / f"site/about/{name}.html").write_text(html, "utf-8")
                pages[f"Pagefind, {name} page"] = f"about/{name}.html"
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with served(wiki / "site") as base:
            rounds = [
                {
                    name: first_search(browser, f"{base}{url}?q={quote(word)}")
                    for name, url in pages.items()
                }
                for word in keywords
            ]
    sizes = [each["whywiki"][1] / 1000 for each in rounds]
    print(f"Download for a first search: median {median(sizes):.0f} kB, most {max(sizes):.0f} kB")
    times = {name: median(each[name][0] for each in rounds) for name in pages}
    for name, taken in times.items():
        print(f"First hit, {name}: {taken:.0f} ms, {taken / times['whywiki']:.2f} × ours")


if __name__ == "__main__":
    main()
