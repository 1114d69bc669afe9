"""The `mask:` setting."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from conftest import session
from test_safety import TAIL, everything_derived
from whywiki.config import load_project
from whywiki.vault.load import load
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki


def texts(wiki, path="a.md"):
    return [turn["text"] for turn in wiki.record(path)["turns"]]


@pytest.mark.parametrize(
    ("pattern", "text", "masked"),
    [
        (r"ACME-\d{4}", "番号はacme-1234です", "番号は[masked]です"),
        (r"ACME-\d{4}", "ＡＣＭＥ－１２３４ ACME\\-1234", "[masked] [masked]"),
        ("山田 太郎", "山田太郎と%E5%B1%B1%E7%94%B0+%E5%A4%AA%E9%83%8E", "[masked]と[masked]"),
        ("ゼブラ", "ｾﾞﾌﾞﾗ セ\u3099ブラ \\u30bc\\u30d6\\u30e9", "[masked] [masked] [masked]"),
        ("Falcon (draft)", "see falcon_(draft)", "see [masked]"),
        ("(?-i)Go", "go Go", "go [masked]"),
        (r"Lm2", f"ghp_{TAIL}", "[masked]"),
        (r"\d+", "pin 1234", "pin [masked]"),
        ("mask|private", "[masked]<private>x</private>", "[masked]"),
        ("fee: .*", "fee: 3 <private>\nzanzibar</private>", "[masked]"),
        (r"a\s+b", f"ghp_{TAIL} a\nb", "[masked] a\nb"),
    ],
)
def test_masked(wiki, pattern, text, masked):
    wiki.configure(mask=[pattern])
    wiki.add("a.md", session(text, "ok"))
    assert texts(wiki) == [masked, "ok"]


def test_a_new_pattern_clears_what_an_earlier_build_held(wiki):
    fields = {"title": "Zanzibar plan", "tags": "zanzibar", "project": "Zanzibar"}
    for number in range(3):
        wiki.add(f"Zanzibar{number}.md", session("Let's use Zanzibar, as it is fast.", **fields))
    wiki.add("note.md", "# On Zanzibar\n\n![[a.svg]] #zanzibar")
    wiki.add("a.svg", "<svg><text>Zanzibar</text></svg>")
    assert b"zanzibar" in everything_derived(wiki)
    wiki.configure(mask="zanzibar")
    assert b"zanzibar" not in everything_derived(wiki)


def test_a_spawned_worker_masks_them_too(wiki):
    wiki.configure(mask=["zanzibar"])
    wiki.add("a.md", "to Zanzibar")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        record = pool.submit(load, wiki.vault, ["a.md"], load_project(wiki.config)).result()
    assert record.turns[0].text == "to [masked]"


def test_a_masked_tag_still_meets_its_filter(wiki):
    wiki.configure(mask=["zanzibar"], publish={"exclude": {"tag": "zanzibar"}})
    wiki.add("a.md", "quokka #zanzibar")
    wiki.add("b.md", session("quokka", tags="zanzibar"))
    assert b"quokka" not in everything_derived(wiki)


@pytest.mark.parametrize("pattern", ["zanzibar(", "(?=zanzibar)", "(zanzibar)?", " ", r"a\nb"])
def test_a_pattern_that_cannot_work_is_an_error(wiki, pattern):
    wiki.configure(mask=["fine", pattern])
    message = wiki.run("list", code=1).stderr
    assert "mask: entry 2" in message and "zanzibar" not in message


def test_secrets_are_listed_with_their_lines(wiki):
    wiki.configure(mask=["zanzibar"])
    masker = masker_of(load_project(wiki.config).settings)
    text = f"日本\nghp_{TAIL}\n\nZanzibar a@example.org\n-----BEGIN PRIVATE KEY-----\n{TAIL}"
    assert [(*secret, secret.is_personal) for secret in masker.find_secrets(text)] == [
        (2, "GitHub token", False),
        (4, "e-mail address", True),
        (4, "match of a `mask:` pattern", False),
        (5, "private key", False),
    ]


def test_opening_another_wiki_leaves_a_wikis_patterns_in_force(wiki):
    wiki.add("plan.md", "# Plan\n\nThe launch of Zanzibar is near.")
    wiki.configure(mask=["zanzibar"])
    first = load_project(wiki.config)
    wiki.configure(mask=[])
    load_project(wiki.config)
    opened = Wiki(first)
    assert "The launch of [masked]" in opened.load(opened.records[0].id).turns[0].text
