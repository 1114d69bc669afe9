"""A reply that is cut off, empty or reversed never takes the place of a good summary."""

import json

import pytest

from conftest import session
from test_distill import CHOICE, WHY, script, server, stored, wiki  # noqa: F401
from whywiki.distill.summaries import vet
from whywiki.vault.articles import Source


def completion(reason):
    choice = {"message": {"content": "Quokka needs no server. [1]\nIt"}, "finish_reason": reason}
    return 200, {}, json.dumps({"choices": [choice]})


@pytest.mark.parametrize("reason", ["length", "content_filter", "MAX_TOKENS", "error"])
def test_a_reply_that_was_cut_off_is_not_stored(wiki, server, reason):  # noqa: F811
    wiki.run("distill", "Quokka", *server.options)
    before = [file.read_bytes() for file in stored(wiki)]
    server.script = [completion(reason)]
    result = wiki.run("distill", "Quokka", "--force", "-n", 1, *server.options, code=1)
    assert f"cut off (finish_reason: {reason})" in result.stdout
    assert [file.read_bytes() for file in stored(wiki)] == before
    server.script = [completion("stop")]
    wiki.run("distill", "Quokka", "--force", "-n", 1, *server.options)
    assert [file.read_bytes() for file in stored(wiki)] != before


def test_a_useless_reply_does_not_replace_an_outdated_summary(wiki, script):  # noqa: F811
    wiki.run("distill", "Quokka", *script())
    wiki.add("more.md", session(CHOICE.replace("Quokka", "Quokka Lite"), "OK.", tags="[Quokka]"))
    result = wiki.run("distill", "Quokka", *script("print('I cannot help.')"))
    assert "the earlier summary stays" in result.stdout
    assert WHY in stored(wiki)[0].read_text("utf-8")


@pytest.mark.parametrize(
    "source, sentence, is_kept",
    [
        ("Quokka needs no server.", "Quokka needs a server.", False),
        ("The import tests pass.", "The import tests do not pass.", False),
        ("The import tests pass, but no page loads.", "The import tests pass.", True),
        ("通知は端末に届かなかった。", "通知は端末に届いた。", False),
        ("通知は端末に届かなかった。", "通知は端末に届かない。", True),
    ],
)
def test_a_sentence_may_not_reverse_its_source(source, sentence, is_kept):
    kept, _ = vet(f"{sentence} [1]", [Source(record="a", anchor="a1", role="result", text=source)])
    assert bool(kept) is is_kept
