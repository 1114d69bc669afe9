"""Tables line up in a terminal's cells, whatever the script."""

import sys
import unicodedata

import click

from whywiki.cli.common import print_table


def test_wide_and_combining_characters_keep_columns_aligned(capsys):
    decomposed = unicodedata.normalize("NFD", "ガイド")
    print_table(["NAME", "N"], [[decomposed, 1], ["cafe\u0301", 2], ["ｶﾅ🎉", 3]])
    assert capsys.readouterr().out.splitlines() == [
        "NAME    N",
        f"{decomposed}  1",
        "cafe\u0301    2",
        "ｶﾅ🎉    3",
    ]


def test_a_title_is_cut_to_fit_a_terminal(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "25")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    print_table(["ID", "TITLE"], [["a", "あ" * 30], ["b", "x" * 21]])
    rows = click.unstyle(capsys.readouterr().out).splitlines()
    assert rows[1:] == ["a   " + "あ" * 9 + "…", "b   " + "x" * 21]
