"""What a pipeline installs whywiki from. Never its bare name: on PyPI that may be a stranger's."""

import base64
import hashlib
import io
import re
import zipfile
from importlib.metadata import distribution
from pathlib import Path
from urllib.parse import urlsplit

from whywiki.errors import WhywikiError

_PACKAGE = Path(__file__).parents[1]
_WHEEL = "Wheel-Version: 1.0\nGenerator: whywiki\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
# In a wheel's name, as a git tag, or after `==`.
_VERSION = re.compile(
    r"(?i)(?:whywiki-|[^ ]@v?|== *)(\d+(?:\.\d+){1,2})(?=-py|\.tar|\.zip|[#\s]|$)"
)

THIS_INSTALLATION = "here"
# A file of its own, so that it can be read from a wheel without running that.
EXPORT_VERSION_FILE = "whywiki/starter/export-version.txt"
# The first version that reads all that this one exports.
EXPORT_VERSION = (_PACKAGE.parent / EXPORT_VERSION_FILE).read_text("utf-8").strip()


def version_in(requirement: str) -> str | None:
    """The version that a requirement names. A branch or a commit names none."""
    found = _VERSION.search(requirement)
    return found[1] if found else None


def is_recent(version: str) -> bool:
    """Whether whywiki of that version reads all that this one exports."""
    return _numbers(version) >= _numbers(EXPORT_VERSION)


def _numbers(version: str) -> list[int]:
    return [*map(int, re.findall(r"[0-9]{1,9}", version)), 0, 0][:3]


def check_source(source: str) -> None:
    """Refuse a source that is no URL, or that holds a login."""
    if source == THIS_INSTALLATION:
        return
    if not re.fullmatch(r"(?:git\+(?:https|ssh|file)|https|file)://\S+", source):
        raise WhywikiError(
            f"--install-from takes `{THIS_INSTALLATION}`, the URL of a wheel, "
            "or one like git+https://HOST/whywiki.git@TAG"
        )
    login = urlsplit(source).netloc.rpartition("@")[0]
    if "ssh" not in source.partition(":")[0] and login and not login.endswith("}"):
        raise WhywikiError(
            "--install-from would put a login in the repository. Write ${VARIABLE} for its secret."
        )


def own_wheel() -> tuple[str, bytes]:
    """Pack this installation, so that the pipeline runs the same code and needs no login."""
    installed = distribution("whywiki")
    # A checkout keeps the metadata of the day when it was installed.
    version = installed.version if is_recent(installed.version) else EXPORT_VERSION
    name = f"whywiki-{version}"
    paths = (file.relative_to(_PACKAGE.parent) for file in _PACKAGE.rglob("*") if file.is_file())
    files = {
        path.as_posix(): (_PACKAGE.parent / path).read_bytes()
        for path in sorted(paths)
        if not any(part == "__pycache__" or part.startswith(".") for part in path.parts)
    }
    for part in ("METADATA", "entry_points.txt"):
        text = re.sub("(?m)^Version: .*", f"Version: {version}", installed.read_text(part) or "")
        files[f"{name}.dist-info/{part}"] = text.encode()
    files[f"{name}.dist-info/WHEEL"] = _WHEEL.encode()
    record = f"{name}.dist-info/RECORD"
    lines = [f"{path},sha256={_digest(data)},{len(data)}\n" for path, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as wheel:
        for path, data in files.items():
            entry = zipfile.ZipInfo(path)  # with a fixed date, so that the bytes repeat
            entry.external_attr = 0o100644 << 16
            wheel.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return f"{name}-py3-none-any.whl", packed.getvalue()


def _digest(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
