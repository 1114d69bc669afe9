"""Which of a model's sentences are kept."""

import pytest

from whywiki.distill.summaries import vet
from whywiki.knowledge.articles.entries import NOT_CHOSEN
from whywiki.vault.articles import Source

SOURCES = [
    Source(record="", anchor="", role=role, text=text)
    for role, text in [
        ("decision", "We use SQLite 3.45 because one file is easy to back up."),
        ("result", "The import of 18,412 books now takes 14 ms, and 3 tests pass in src/load.py."),
        (NOT_CHOSEN, "Self-hosted Postgres, because nobody will do the upgrades."),
        ("decision", "通知はメールをやめて、Web Pushを採用します。窓口の負担が減るためです。"),
        ("result", "予約の実装が完了し、テスト11件が通りました。"),
    ]
]


@pytest.mark.parametrize(
    "reply",
    [
        "SQLite was chosen because one file is easy to back up [1].",
        "- The team picked **SQLite 3.45**, as a file is easy to back up. [1]",
        "1. [1] (decision) We use SQLite, e.g. to back up a file.",
        "Three tests pass, and the import of 18412 books takes 14 ms.[2]",
        "Postgres was rejected for SQLite, since nobody will do upgrades [1, 3].",
        "Nobody will do the upgrades, so Postgres was turned down [3].",
        "<think>Redis is fast [1].</think>The tests in `src/load.py` pass [2].",
        "Importing 18,412 books now takes 14 ms [2].",
        "窓口の負担減のため、Web Pushを採用。[4]",
        "窓口の負担を減らすため、通知にはWeb Pushを採用した。［４］",
        "予約の実装は完了し、１１件のテストが通った【5】。",
    ],
)
def test_kept(reply):
    [kept], dropped = vet(reply, SOURCES)
    assert not dropped and not set(kept.text) & set("[［【*(")


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ("We use SQLite.", "cites nothing"),
        ("We use SQLite [6].", "not supplied"),
        ("We use SQLite [0][1].", "not supplied"),
        ("We use SQLite [2].", "'SQLite'"),
        ("Redis is easy to back up [1].", "'Redis'"),
        ("A file is easy to back up, unlike postgres [1].", "'postgres'"),
        ("Alice says that a file is easy to back up [1].", "'Alice'"),
        ("A file is easy to back up in March [1].", "'March'"),
        ("We use SQL because a file is easy to back up [1].", "'SQL'"),
        ("We use SQLite 3.4 [1].", "'3.4'"),
        ("We use SQLite 45 [1].", "'45'"),
        ("The import takes 1 ms [2].", "'1 ms'"),
        ("The import of 412 books takes 14 ms [2].", "'412'"),
        ("The import takes 14% of the books [2].", "'14%'"),
        ("The import of books takes half as long, and four tests pass [2].", "'half'"),
        ("The tests pass in src/save.py [2].", "'src/save.py'"),
        ("The import tests pass with `vitest` [2].", "'vitest'"),
        ("Everyone was delighted [1].", "too few"),
        ("The whole thing went very smoothly [1].", "too few"),
        ("[1]", "too few"),
        ("The decision was to use self-hosted Postgres [3].", "not chosen"),
        ("通知はslackを採用した。[4]", "'slack'"),
        ("通知はスラックを採用した。[4]", "'スラック'"),
        ("田中が通知にWeb Pushを採用した。[4]", "'田中'"),
        ("林さんが通知にWeb Pushを採用した。[4]", "'林'"),
        ("予約のテストが二つ通った。[5]", "'二'"),
        ("予約のテスト11万件が通った。[5]", "'11万'"),
        ("予約のテスト12件が通った。[5]", "'12'"),
    ],
)
def test_dropped(reply, reason):
    kept, [dropped] = vet(reply, SOURCES)
    assert not kept and reason in dropped.reason


def test_each_sentence_of_a_line_needs_its_own_citation():
    reply = "A file is easy to back up. We use SQLite. [1] 3 tests pass [2]. "
    reply += "予約が完了。予約の実装が完了。[5]"
    kept, dropped = vet(reply, SOURCES)
    assert [(sentence.text, sentence.cites) for sentence in kept] == [
        ("We use SQLite.", [1]),
        ("3 tests pass.", [2]),
        ("予約の実装が完了。", [5]),
    ]
    assert [sentence.text for sentence in dropped] == ["A file is easy to back up.", "予約が完了。"]
