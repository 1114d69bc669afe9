"""Score topics against an author's own labels, beside two baselines.

    uv run --group bench python bench/topics.py NOTES.jsonl[.xz]...

Each line is {"text": Markdown that opens with its title, "labels": [...]}.
"""

import json
import lzma
import random
import re
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import mean

from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from harness import run

WORD = re.compile(r"[a-z][a-z0-9.+#-]*[a-z0-9+#]|[ァ-ヺー]{2,}|[一-鿿]{2,}")


def grouped(keys_of_notes: Iterable[Iterable[object]]) -> list[set[int]]:
    groups = defaultdict(set)
    for number, keys in enumerate(keys_of_notes):
        for key in keys:
            groups[key].add(number)
    return list(groups.values())


def f1(topics: list[set[int]], labels: list[set[int]], size: int) -> float:
    """Each label's best match among the largest topics, one for every five notes."""
    shown = sorted(topics, key=len, reverse=True)[: size // 5]
    return mean(max(2 * len(gold & t) / (len(gold) + len(t)) for t in shown) for gold in labels)


def ours(texts: list[str]) -> tuple[list[set[int]], float]:
    """The topics, and the largest share of names that one of ten notes changes by joining."""
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        run(root, "whywiki", "init", ".", "--vault", "vault")

        def topics() -> dict[str, set[int]]:
            rows = map(json.loads, run(root, "whywiki", "topics", "--json").splitlines())
            return {row["name"]: {int(Path(path).stem) for path in row["records"]} for row in rows}

        for number, text in enumerate(texts):
            (root / f"vault/{number}.md").write_text(text, "utf-8")
        found, changes = topics(), []
        for number in random.Random(0).sample(range(len(texts)), 10):
            (root / f"vault/{number}.md").unlink()
            changes.append(len(found.keys() ^ topics().keys()) / len(found))
            (root / f"vault/{number}.md").write_text(texts[number], "utf-8")
    return list(found.values()), max(changes)


def main() -> None:
    for path in sys.argv[1:] or sys.exit(__doc__):
        with (lzma.open if path.endswith(".xz") else open)(path, "rt", encoding="utf-8") as lines:
            notes = list(map(json.loads, lines))
        texts, size = [note["text"] for note in notes], len(notes)
        labels = [gold for gold in grouped(note["labels"] for note in notes) if len(gold) >= 10]
        vectors = TfidfVectorizer(
            token_pattern=WORD.pattern, min_df=2, max_df=0.3, sublinear_tf=True
        ).fit_transform(texts)
        clusterings = (KMeans(k, random_state=0).fit_predict(vectors) for k in (15, 30, 60))
        clustered = max(f1(grouped([c] for c in each), labels, size) for each in clusterings)
        titled = grouped(WORD.findall(text.partition("\n")[0].lower()) for text in texts)
        topics, change = ours(texts)
        print(
            f"{Path(path).name}: whywiki {f1(topics, labels, size):.3f}, "
            f"TF-IDF k-means {clustered:.3f}, title words {f1(titled, labels, size):.3f}; "
            f"covered {len(set().union(*topics)) / size:.2f}; "
            f"one more note changes at most {change:.1%} of the names"
        )


if __name__ == "__main__":
    main()
