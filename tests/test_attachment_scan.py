"""An attachment cannot be masked, so one that holds a key stops a build and an export."""

import random
import zlib

import pytest

from test_safety import TAIL

TOKEN = f"ghp_{TAIL}".encode()


def pdf(content, entries=b""):
    stream = b"4 0 obj\n<< /Length %d %b>>\nstream\n%b\nendstream\nendobj\n"
    return b"%PDF-1.4\n" + stream % (len(content), entries, content) + b"%%EOF\n"


def deflated(content):
    return pdf(zlib.compress(content), b"/Filter /FlateDecode ")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("runbook.pdf", pdf(b"BT (%b) Tj ET" % TOKEN)),
        ("手順書.pdf", deflated(b"BT (Use %b) Tj ET" % TOKEN)),
        ("kerned.pdf", deflated(b"BT [(Use)-333(gh)-20(%b)8.5(%b)] TJ" % (TOKEN[2:9], TOKEN[9:]))),
        ("screen.png", b"\x89PNG\r\n\x1a\n\0\0\0\x30tEXtComment\0" + TOKEN),
    ],
    ids=["plain", "deflated", "kerned", "binary"],
)
def test_a_key_in_an_attachment_stops_both_commands(wiki, tmp_path, name, content):
    wiki.add("a.md", f"See ![[{name}]]")
    file = wiki.add(f"files/{name}", content)
    for command in (["build"], ["export", tmp_path / "export"]):
        said = wiki.run(*command, code=1).output
        assert f"{file} would publish a secret (GitHub token)" in said
        assert TAIL[:6] not in said
    assert not (tmp_path / "export").exists()
    assert not list(wiki.site.glob("attachments/*"))


def test_other_attachments_go_out_unchanged(wiki, tmp_path):
    noise = random.Random(0).randbytes(200_000)
    content = deflated(b"BT (Use your token) Tj ET") + pdf(noise) + deflated(noise)[:-9000]
    wiki.add("a.md", "See ![[guide.pdf]]")
    wiki.add("guide.pdf", content)
    wiki.add("unlinked.pdf", pdf(TOKEN))
    wiki.run("build")
    wiki.run("export", tmp_path / "export")
    assert [file.read_bytes() for file in wiki.site.glob("attachments/*")] == [content]
    assert (tmp_path / "export/guide.pdf").read_bytes() == content
