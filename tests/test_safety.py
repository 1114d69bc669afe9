"""Secrets and private notes reach nothing that is derived."""

import zlib

import pytest

from conftest import session
from whywiki.search.analysis import STAMP_BYTES
from whywiki.vault.privacy.masking import BUILT_IN as mask

# Made up, and assembled here so that no scanner takes this file for a leak.
TAIL = "Zq7Lm2Xv9Rt4Kp8Wn3Bc6Yd1Hf5Js0Ga2Ue7"
HALF = TAIL[:18]
KEY = "sk-ant-api03-" + TAIL
WIDE = "".join(chr(ord(character) + 0xFEE0) for character in "ghp_" + TAIL)


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        (f"キーは{KEY}です", "キーは[masked]です"),
        (rf'"a\n{KEY}\n"', r'"a\n[masked]\n"'),
        (f"https://example.com/bot123456789:{TAIL}/send", "https://example.com/bot[masked]/send"),
        (f"a ghp\\_{TAIL} b", "a [masked] b"),
        (f"a ghp&#95;{TAIL} b", "a [masked] b"),
        (f"a ghp_{TAIL[:5]}**{TAIL[5:]}** b", "a [masked]** b"),
        (f"鍵{WIDE}。", "鍵[masked]。"),
        (f"\x1b[1mghp_\x1b[0m{TAIL}", "[masked]"),
        (f"gh\u200bp_{TAIL}", "[masked]"),
        ("AKIA" + "Q7LM2XV9RT4KP8WN", "[masked]"),
        (f"eyJ{TAIL}.eyJ{TAIL}.{TAIL}", "[masked]"),
        (
            f"a\n-----BEGIN RSA PRIVATE KEY-----\n{TAIL}\nab==\n-----END RSA PRIVATE KEY-----\nb",
            "a\n-----BEGIN RSA PRIVATE KEY-----\n[masked]\n-----END RSA PRIVATE KEY-----\nb",
        ),
        (f"1→-----BEGIN PRIVATE KEY-----\n2→{TAIL}", "1→-----BEGIN PRIVATE KEY-----\n2→[masked]"),
        (rf"…\n{TAIL}\n-----END PRIVATE KEY-----", r"…\n[masked]\n-----END PRIVATE KEY-----"),
        (f'"Authorization": "Basic {TAIL}"', '"Authorization": "Basic [masked]"'),
        ('password: str = "correct horse 9"', 'password: str = "[masked]"'),
        (f"secret_access_key   = /{TAIL}", "secret_access_key   = [masked]"),
        ("パスワード：　hunter22", "パスワード：　[masked]"),
        ("postgres://app:s3/cr@localhost", "postgres://app:[masked]@localhost"),
        ("postgres://app:s3cr-et@db/x", "postgres://app:[masked]@db/x"),
        (f"Authorization: Bearer {TAIL}", "Authorization: Bearer [masked]"),
        ('{"password": "correct-horse"}', '{"password": "[masked]"}'),
        ("DB_PASSWORD=swordfish make", "DB_PASSWORD=[masked] make"),
        ("パスワードはhunter22です", "パスワードは[masked]です"),
        (f"token: ${{X:-{KEY}}}", "token: [masked]"),
        ("連絡はa.b@example.orgまで", "連絡は[email]まで"),
        ("/Users/aki/app /home/aki", "/Users/[user]/app /home/[user]"),
        (r"C:\Users\aki\.config", r"C:\Users\[user]\.config"),
        ("projects/-Users-aki-app/", "projects/-Users-[user]-app/"),
        (rf"\nM{TAIL[:23]}.Gh3_k9.{TAIL}", r"\n[masked]"),
        (
            rf"-----BEGIN PRIVATE KEY-----\n{HALF}\/{HALF}\nab==\n-----END PRIVATE KEY-----",
            r"-----BEGIN PRIVATE KEY-----\n[masked]\n[masked]\n-----END PRIVATE KEY-----",
        ),
        (f"AKIA{'Q7LM' * 4},{TAIL}ab/d", "[masked],[masked]"),
        ("鍵はsk-" + "0f3a" * 8, "鍵は[masked]"),
        ("?to=a.b%40example.org&x=1", "?to=[email]&x=1"),
        ("?to=aki%2540example.org", "?to=[email]"),
        (r'"aki\u0040example.org"', '"[email]"'),
        ("?dir=%2FUsers%2Faki%2Fapp", "?dir=%2FUsers%2F[user]%2Fapp"),
        ("C%3A%5CUsers%5Caki%5Capp", "C%3A%5CUsers%5C[user]%5Capp"),
        ("file:///Users/%E5%B1%B1%E7%94%B0/a", "file:///Users/[user]/a"),
        ("next=%2F%3Fapi_key%3Dhunter22", "next=%2F%3Fapi_key%3D[masked]"),
        ("password: Tr0ub(4dor", "password: [masked]"),
        ("password: Summer(2024) now", "password: [masked] now"),
        ("login(password=ab)cd123)", "login(password=[masked])"),
        ('password = "$ecr3t!Pass"', 'password = "[masked]"'),
        ("DB_PASSWORD=$uperS3cret", "DB_PASSWORD=[masked]"),
        ("redis://:$k9Lm2Xv@cache", "redis://:[masked]@cache"),
        ("curl -s -u aki:hunter22 x", "curl -s -u aki:[masked] x"),
        (f"Cookie: a=b; sessionid={TAIL}; c=d", "Cookie: a=b; sessionid=[masked]; c=d"),
        (
            "[Telegram Aki id:12345678 Mon] <@123456789>",
            "[Telegram Aki id:[masked] Mon] <@[masked]>",
        ),
    ],
)
def test_masked(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "019b04ae-b1c6-7c72-a134-a4c2de66058c",
        "risk-admin-dashboard-redesign-plan http://localhost:8080/@types/node",
        "task-management-system-overview-and-risk-register",
        "token = read_token(path2); password: string; API_KEY=$KEY; max_tokens: 1000000",
        "git@example.com:a/b.git icon@2x.png pkg@1.2.3",
        "https://example.com/home/about and src/pages/home/index.tsx",
        "secret = sha256(data); token = b64encode(x1) PASSWORD=${DB_2} token: $TOKEN_V2",
        "token = getToken(v2, password: {{db_pass2}} secret: $env:KEY2 token=%TOKEN2%",
        "task-9fceb02d0ae598e95dc970b74767f19372d61af8",
        "task-admin-dashboard-redesign-2026 100%25 %E6%97%A5 ﾃﾞｰﾀ",
        "全角のＡＢＣ１２３と **強調**",
    ],
)
def test_left_readable(text):
    assert mask(text) == text


def everything_derived(wiki):
    """All that the site, the Markdown wiki and the cache hold, with the index's text unpacked."""
    wiki.run("build", "--strict", "--markdown", wiki.root / "md")
    found = []
    for folder in ("site", "md", ".whywiki"):
        for file in filter(lambda path: path.is_file(), (wiki.root / folder).rglob("*")):
            data = file.read_bytes()
            found += [file.relative_to(wiki.root).as_posix().encode(), data]
            if file.parent.name == "data" and file.name[0] == "t":
                data = data[STAMP_BYTES:]
                while data:
                    end = 4 + int.from_bytes(data[:4], "little")
                    found.append(zlib.decompress(data[4:end]))
                    data = data[end:]
            elif file.parent.name == "data" and file.name[0] != "w":
                found.append(zlib.decompress(data))
    return b"\n".join(found).lower()


def test_a_secret_is_masked_wherever_it_stands(wiki):
    fields = {"title": KEY, "tags": f"[{KEY}]", "password": TAIL, "record_kind": KEY}
    for number in (1, 2):
        wiki.add(f"{KEY}{number}.md", session(f"use {KEY}", f"```\n{KEY}\n``` visible", **fields))
    wiki.add("cut.md", session("x" * 60 + f" {KEY}", "b", source=KEY))
    derived = everything_derived(wiki)
    assert b"visible" in derived
    assert TAIL[:5].lower().encode() not in derived
    assert wiki.found(TAIL) == []


@pytest.mark.parametrize(
    "head",
    [
        '---\npublish: "false"\n---\n',
        "---\npublish: flase\n---\n",
        "---\nprivate: yes\n---\n",
        "---\nprivate:true\n---\n",
        "---\ntitle: a\nprivate：true\n---\n",
        "\ufeff---\r\nPrivate: True\r\n---\r\n",
        "\n---\nprivate: true\n---\n",
        "---\nprivate: true\nprivate: false\n---\n",
        "---\ntitle: a\n\nprivate: true\n",
        "---\ntitle: a: [\n private: true\n---\n",
        "---\nbroken line\nprivate: true\n\nmore words\n---\n",
        "---\n{title: a, private: true}\n---\n",
        "private: true\n---\n",
        "---\ntags: [private]\n---\n",
        "#private\n",
        "%% #private %%\n",
        "---\ntitle: a\n\ntags: [work, private]\n",
        "---\ntags: #private\n---\n",
        "<!-- note -->\n---\nprivate: true\n---\n",
        "#private\n\n## Q1\na\n\n## A1\n",
    ],
)
def test_withheld(wiki, head):
    wiki.add("a.md", head + "\nwords")
    assert wiki.rows("list") == []
    assert [row["reason"] for row in wiki.rows("skipped")] == ["marked private"]


@pytest.mark.parametrize(
    "text",
    [
        "---\nprivate: false\npublish: true\n---\nwords",
        session('my package.json:\n{\n"private": true\n}', "private: true"),
    ],
)
def test_not_withheld(wiki, text):
    wiki.add("a.md", text)
    assert len(wiki.rows("list")) == 1


def test_a_note_made_private_leaves_no_trace_of_an_earlier_build(wiki):
    wiki.add("open.md", "[[closed]] ![[closed]] shown %%zanzibar%% <private>zanzibar</private>")
    wiki.add("zanzibar.png", b"zanzibar pixels")
    wiki.add("child.md", session("zanzibar", session_id="c", parent_session="p", tags="zanzibar"))
    wiki.add("twin.md", session("zanzibar", session_id="p"))
    note = "---\nsession_id: p\ntitle: zanzibar\ntags: zanzibar\n{}---\n![[zanzibar.png]] [[open]]"
    wiki.add("closed.md", note.format(""))
    assert b"zanzibar pixels" in everything_derived(wiki)
    wiki.add("closed.md", note.format("private: true\n"))
    assert b"zanzibar" not in everything_derived(wiki)
    assert wiki.found("zanzibar") == []
    assert wiki.found("shown") == ["open.md"]


def test_hidden_spans_are_cut_outside_code_only(wiki):
    wiki.add("note.md", "a %%x\ny%% b `%%kept%%`\n```\n%% kept\n```\nc %%never closed")
    wiki.add("chat.md", session("100%% sure, 50%% done <private>x</private>", "%%time"))
    assert wiki.record("note.md")["turns"][0]["text"] == "a  b `%%kept%%`\n```\n%% kept\n```\nc"
    texts = [turn["text"].strip() for turn in wiki.record("chat.md")["turns"]]
    assert texts == ["100%% sure, 50%% done", "%%time"]


@pytest.mark.parametrize(
    "text",
    [
        "Why is PKey<Private> not Clone?",
        "Use %%time here. Or %%capture there.",
        "Type `<private>` first.",
    ],
)
def test_what_only_looks_hidden_is_kept(wiki, text):
    wiki.add("a.md", session(text, "ok"))
    assert wiki.record("a.md")["turns"][0]["text"] == text


@pytest.mark.parametrize(
    ("opener", "closer"),
    [("<private>", "</private>"), ("\n%%\n", "\n%%\n"), ("```\n<private>", "</private>")],
)
def test_a_span_may_hide_whole_exchanges(wiki, opener, closer):
    wiki.add("a.md", session("one", f"two {opener}", "zanzibar", f"zanzibar{closer}", "three"))
    assert wiki.found("zanzibar") == [] and wiki.found("one two three") == ["a.md"]


def test_hidden_words_do_not_return_through_another_note_of_the_session(wiki):
    wiki.add("a.md", session("raise for <private>Mika</private> now", session_id="s", title="t"))
    wiki.add("b.md", session("raise for Mika now", "Mika is told", session_id="s"))
    assert wiki.found("mika") == [] and wiki.found("told") == ["a.md"]


def test_a_private_mark_reaches_the_whole_session(wiki):
    wiki.add("AI-Logs/readable/a.md", "---\nraw_session_id: a\nprivate: true\n---\ncopy")
    wiki.add("a.md", session("a", session_id="a"))
    wiki.add("b.md", session("b", private="true"))
    wiki.add("b-imported.md", session("b", session_id="b", same_as="b.md"))
    wiki.add("child.md", session("c", session_id="c", parent_session="b"))
    assert wiki.rows("list") == []


def test_no_title_keeps_the_start_of_a_secret_and_backfill_reveals_nothing(wiki):
    wiki.add("cut.md", session(f"use ghp_{TAIL}", title=f"use ghp_{TAIL[:9]}"))
    wiki.add(f"2026-01-01_use_ghp_{TAIL}.md", session("a"))
    wiki.add("loose.md", "private: true\n\nzanzibar")
    assert "Left alone: loose.md" in wiki.run("backfill", "--write").stderr
    assert [row["title"] for row in wiki.rows("list")] == ["use [masked]", "use [masked]"]


def test_masking_leaves_the_marks_that_hide(wiki):
    wiki.add("a.md", "password: hunter22<private>a zanzibar</private> token=abc1234%%a zanzibar%%")
    assert wiki.record("a.md")["turns"][0]["text"] == "password: [masked] token=[masked]"
