"""The shared handling of text, and the lexicon's files."""

import re
import shutil
import subprocess
import sys

import pytest

from conftest import REPOSITORY
from whywiki.distill.claims import terms_in
from whywiki.knowledge.learning.claim_words import claim_of
from whywiki.knowledge.learning.recall import rank
from whywiki.text import lexicon
from whywiki.text.headings import headings_of, section_under
from whywiki.text.sentences import Sentence, split_sentences
from whywiki.text.words import terms_of

PACKAGE = REPOSITORY / "compiler/whywiki"
FILES = sorted((PACKAGE / "text/lexicon").glob("*/*.toml"))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("retry", "retries"),
        ("retried", "retrying"),
        ("cache", "caching"),
        ("optimise", "optimization"),
        ("ship", "shipped"),
        ("サーバー", "サーバ"),
    ],
)
def test_forms_of_a_word_match_in_decisions_lessons_and_briefs(one, other):
    assert terms_of(one) == terms_of(other) != frozenset()
    assert Sentence(f"{one} invoice", "a1").likeness(terms_of(f"{other} invoices")) > 0
    assert claim_of(one) == claim_of(other)
    assert list(rank(one, [[("unrelated", ""), (other, "")]])[0]) == [1]


def test_summaries_are_checked_with_the_same_stems():
    assert terms_in("retry") == terms_in("retries") != terms_in("retrieve")


@pytest.mark.parametrize(
    "sentences",
    [
        ["Use `a. b` here.", "It is small (e.g. 2.5 kB).", "Why?"],
        ["「はい。」と答えた。", "次へ進む。"],
        ["No stop at all"],
    ],
)
def test_a_stop_inside_code_or_brackets_ends_no_sentence(sentences):
    assert split_sentences(" ".join(sentences)) == sentences


def test_a_section_holds_its_subsections_and_its_code():
    text = "## One\n```\n# a comment\n```\n### Part\nwords\n## Two\nmore"
    headings = headings_of(text)
    assert [heading.title for heading in headings] == ["One", "Part", "Two"]
    assert section_under(0, headings, text) == "\n```\n# a comment\n```\n### Part\nwords\n"


@pytest.mark.parametrize("file", FILES, ids=lambda file: f"{file.parent.name}/{file.name}")
def test_every_entry_of_the_lexicon_is_a_pattern(file):
    language = file.parent.name
    for name, wordings in lexicon.entries(file.stem, language).items():
        assert wordings and all(wordings), name
        if "{}" not in wordings[0]:  # which marks a form to fill in
            re.compile(lexicon.pattern(f"{file.stem}.{name}", among=[language]))


def test_a_new_language_needs_only_its_folder(tmp_path):
    shutil.copytree(PACKAGE, tmp_path / "whywiki", ignore=shutil.ignore_patterns("assets"))
    wordings = {
        "de": ("", "wir wählen"),
        "ru": ("script = ['[а-я]']\nspace = [' ']", "мы выбрали"),
    }
    for code, (language, settled) in wordings.items():
        folder = tmp_path / "whywiki/text/lexicon" / code
        folder.mkdir()
        (folder / "language.toml").write_text(language, "utf-8")
        (folder / "decisions.toml").write_text(f"settled = ['{settled}']", "utf-8")
    program = (
        "from whywiki.text.sentences import cues_in\n"
        "for text in 'Wir wählen X.', 'Мы выбрали X.', 'We chose X.', 'Wir lesen X.':\n"
        "    print('settled' in cues_in(text))"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert printed.split() == ["True", "True", "True", "False"]
