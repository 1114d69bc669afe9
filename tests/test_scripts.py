"""The scripts of a site are made smaller, and mean the same."""

import pytest

from whywiki.site.scripts import minified


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('import a from "./a.js";\n// Why.\nconst b = a(1, 2); // how\n', "const b=a(1,2);\n"),
        ('f("a, b // c", `d = ${e}`);', 'f("a, b // c",`d = ${e}`);'),
        ('s.match(/[/"] (a), b/g, "c, d");', 's.match(/[/"] (a), b/g,"c, d");'),
        ("x = a / b / (c - -d);", "x=a / b /(c- -d);"),
        ("if (a) {\n  b();\n}\nc();", "if(a){b();}\nc();"),
    ],
)
def test_only_what_has_no_meaning_is_taken_out(code, expected):
    assert minified(code) == expected
