"""The last scan stops a secret in the output, and nothing else."""

import pytest

from test_safety import KEY, TAIL
from whywiki.errors import WhywikiError
from whywiki.vault.privacy.last_scan import check_output
from whywiki.vault.privacy.masking import BUILT_IN


def own_page(html):
    return f"<article>{html}</article>"


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (f"<p>キーは{KEY}です</p>", "Anthropic or OpenAI key"),
        (f'<span class="n">sk</span><span class="o">-</span>ant-<em>{TAIL}</em>', "Anthropic"),
        (r"a\nsk-" + "0f3a" * 8, "API key"),
        ("<p>鍵はsk-" + "0f3a" * 8, "API key"),
        (f"ghp&#95;{TAIL}", "GitHub token"),
        (f"ghp&#x5F;{TAIL}", "GitHub token"),
        (f"ghp\\_{TAIL}", "GitHub token"),
        (f'<a href="https://example.com/bot123456789:{TAIL}/x">', "Telegram token"),
        (f"<p>-----BEGIN PRIVATE KEY-----<br>\n{TAIL * 2}</p>", "private key"),
        (own_page(f"<code>password = &quot;{TAIL}&quot;</code>"), "quoted assignment"),
        (own_page("パスワードは1Password99です"), "assignment"),
        (own_page(f"postgres://app:{TAIL}@db.example.com/x"), "password in a URL"),
    ],
)
def test_stopped(text, kind):
    with pytest.raises(WhywikiError) as error:
        check_output("a/index.html", text.encode(), BUILT_IN)
    assert "a/index.html" in str(error.value) and kind in str(error.value)
    assert TAIL[:6] not in str(error.value)


@pytest.mark.parametrize(
    "text",
    [
        '<h2 id="ask-ant-colony-questions-in-2026">',
        "<p>-----BEGIN PRIVATE KEY-----\n[masked]\n-----END PRIVATE KEY-----</p>",
        f'<img src="data:image/svg+xml;base64,PHN2AIza{TAIL}">',
        '<article><div id="ww-content">password: 9fceb02d icon@2x.pn…</div></article>',
        own_page("Ask aki@example.com, or see /home/aki and chat_id=12345678"),
        own_page("API_KEY=sk-xxxxxxxxxxxxxxxxxxxxxxxx, token: &lt;your token&gt;"),
        own_page("トークンは1Passwordにあります。パスワードはArgon2idでハッシュ化する"),
        own_page("The password is SHA-256-hashed. token: Base64url. Secret: 256-bit"),
        own_page("AKIAIOSFODNN7" + "EXAMPLE ghp_" + "x" * 36),
    ],
)
def test_let_through(text):
    assert check_output("a/index.html", memoryview(text.encode()), BUILT_IN) is None


def test_what_masking_leaves_readable_fails_nothing(wiki, tmp_path):
    commit, uuid = "9fceb02d" * 5, "550e8400-e29b-41d4-a716-446655440000"
    words = [f"task-{commit}", f"disk-{commit[:24]}", f"1712345678:{commit}", f"20260408:{uuid}"]
    line = " ".join(words)
    wiki.add("a.md", f"# {words[0]}\n\n{line} 123456:`{commit}`\n\n```json\n{line}\n```")
    wiki.run("build", "--strict", "--markdown", tmp_path / "md")
    wiki.run("export", tmp_path / "export")
    assert line in wiki.page(wiki.rows("list")[0]["url"])


def test_a_key_on_an_own_page_fails_the_build_and_keeps_the_site(wiki):
    wiki.configure({"copyright": "wiki@example.com"}, mask=["zanzibar", r"\d{3}", "@example"])
    wiki.add("a.md", f"# SK 9fceb02d0ae598e95dc970b7\n\n## Xoxb a1b2c3d4e5f6a7b8\n\n`{KEY}`")
    page = wiki.root / "docs/about.md"
    page.write_text("Write to <aki@example.com>.")
    wiki.run("build", "--strict")
    good = wiki.page("about/")
    for text in (f"```sh\nexport A={KEY}\n```", "We go to Zanzibar."):
        page.write_text(text)
        done = wiki.mkdocs("build")
        assert done.returncode and "about/index.html would publish a secret" in done.stderr
        assert TAIL[:6] not in done.stderr and wiki.page("about/") == good


def test_a_pattern_that_matches_the_interface_fails_nothing(wiki):
    wiki.configure(mask=["[a-z]", r"\d"])
    wiki.add("a.md", "words")
    [row] = wiki.rows("list")
    wiki.run("build", "--strict")
    assert "[masked]" in wiki.page(row["url"])
