"""The checks on a model's sentences: true ones that they refuse, and false ones that they catch.

python bench/article_checks.py [--list]

The lines and sentences are in article_sentences.txt. They are invented and model-labelled. The
checks were adjusted on the `tuning` blocks alone, and `--list` shows only their mistakes.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from whywiki.distill.vetting import Evidence, Vetter, citations_in

CASES = Path(__file__).with_name("article_sentences.txt")


def judged() -> Iterator[tuple[str, str, str, str | None]]:
    """Yield each sentence's half, its label, its words and what the checks say of it."""
    for block in CASES.read_text("utf-8").split("\n= ")[1:]:
        head, *rows = block.strip().splitlines()
        half, subject = head.split(" ", 1)
        cells = [row.split(" | ") for row in rows]
        lines = [Evidence(c[3], [c[2]], days=[c[1]]) for c in cells if c[0].isdigit()]
        vetter = Vetter(lines, subject)
        for label, sentence in (c for c in cells if not c[0].isdigit()):
            yield half, label, sentence, vetter.fault(*citations_in(sentence))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--list", action="store_true")
    is_listing = parser.parse_args().list
    written, refused = Counter(), Counter()
    for half, label, sentence, fault in judged():
        written[half, label] += 1
        refused[half, label] += bool(fault)
        if is_listing and half == "tuning" and bool(fault) == label.startswith("true"):
            print(f"{label}: {sentence} -> {fault}")
    for half, label in sorted(written):
        print(f"{half:9} {label:16} refused {refused[half, label]:3} of {written[half, label]}")


if __name__ == "__main__":
    main()
