"""The git tags that texts name, and where each can be seen on the web."""

import re
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from whywiki.knowledge.memory.model import Tag
from whywiki.vault.git import git
from whywiki.vault.privacy.masking import Masker

_TAG_PAGES = {
    "github.com": "tree",
    "gitlab.com": "-/tags",
    "codeberg.org": "src/tag",
    "bitbucket.org": "src",
}
# Only the host and the path are kept: a remote's address may hold a password.
_REMOTE = re.compile(r"(?:\w+://)?(?:[^/]*@)?([\w.-]+)(?::\d+)?[:/]+([\w./-]+?)(?:\.git)?/?")
_FORMAT = "%(refname:strip=2) %(creatordate:short) %(objectname) %(*objectname)"


def tags_named(
    texts: Sequence[str], folder: Path, template: str | None, mask: Masker
) -> list[list[Tag]]:
    """For each text, the tags that it names of the repository around `folder`."""
    listing = git(folder, "for-each-ref", f"--format={_FORMAT}", "refs/tags") or ""
    template = template or (_template(folder, mask) if listing else None)
    tags = []
    for name, day, *objects in map(str.split, listing.splitlines()):
        url = template and template.replace("{tag}", quote(name))
        tags += [Tag(name, commit[:7], day, url) for commit in objects[-1:]]
    return [[tag for tag in tags if tag.name in text and _is_named(tag, text)] for text in texts]


def _is_named(tag: Tag, text: str) -> bool:
    """`v1.0` is not named by `v1.0.1` or `v1.0-rc`."""
    return bool(re.search(rf"(?<![\w./-]){re.escape(tag.name)}(?![./-]?\w)", text, re.ASCII))


def _template(folder: Path, mask: Masker) -> str | None:
    remote = _REMOTE.fullmatch(git(folder, "config", "--get", "remote.origin.url") or "")
    if not remote or remote[1] not in _TAG_PAGES:
        return None
    address = f"https://{remote[1]}/{remote[2]}/{_TAG_PAGES[remote[1]]}/{{tag}}"
    return address if mask(address) == address else None
