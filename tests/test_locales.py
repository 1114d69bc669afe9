"""Each language of the interface is one file, with the keys and placeholders of English."""

import re
from collections import Counter
from pathlib import Path
from string import Formatter

import pytest
import yaml

from whywiki import locales
from whywiki.starter import start_wiki

FOLDER = Path(locales.__file__).parent


def placeholders(file):
    words = yaml.safe_load(file.read_bytes())
    return {
        key: Counter(name for _, name, _, _ in Formatter().parse(text) if name is not None)
        for key, text in words.items()
    }


@pytest.mark.parametrize("file", sorted(FOLDER.glob("*.yml")), ids=lambda file: file.stem)
def test_a_language_has_each_english_key_once_with_the_same_placeholders(file):
    assert placeholders(file) == placeholders(FOLDER / "en.yml")
    keys = Counter(re.findall(r"^([^#\s]\S*): ", file.read_text("utf-8"), re.M))
    assert [key for key, count in keys.items() if count > 1] == []


def test_a_third_language_is_one_file_and_falls_back_on_english(tmp_path, monkeypatch):
    (tmp_path / "en.yml").write_bytes((FOLDER / "en.yml").read_bytes())
    (tmp_path / "eo.yml").write_text('home: "Hejmo"\n', "utf-8")
    monkeypatch.setattr(locales, "_FOLDER", tmp_path)
    labels = locales.labels_for("eo-XX")
    assert (labels["home"], labels["topics"]) == ("Hejmo", "Topics")
    assert locales.labels_for("tlh")["home"] == "Home"


@pytest.mark.parametrize(
    ("name", "language", "switch"),
    [
        ("ja_JP.UTF-8", "ja", "ダークモード"),
        ("Japanese_Japan", "ja", "ダークモード"),
        ("jam_JM", "en", "Dark mode"),
        ("C.UTF-8", "en", "Dark mode"),
    ],
)
def test_init_writes_in_the_machines_language(tmp_path, monkeypatch, name, language, switch):
    monkeypatch.setenv("LC_ALL", name)
    start_wiki(tmp_path, None)
    theme = yaml.safe_load((tmp_path / "mkdocs.yml").read_bytes())["theme"]
    assert (theme["language"], theme["palette"][0]["toggle"]["name"]) == (language, switch)
    about = (tmp_path / "content/pages/about.md").read_text("utf-8")
    assert about.isascii() == (language == "en")
