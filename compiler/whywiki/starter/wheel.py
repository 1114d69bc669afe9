"""Packing this installation as a wheel, for a pipeline to install."""

import base64
import hashlib
import io
import re
import zipfile
from importlib.metadata import distribution

from whywiki.starter.source import EXPORT_VERSION, PACKAGE, is_recent

_WHEEL = "Wheel-Version: 1.0\nGenerator: whywiki\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def own_wheel() -> tuple[str, bytes]:
    """Pack this installation, so that the pipeline runs the same code and needs no login."""
    installed = distribution("whywiki")
    # A checkout keeps the metadata of the day when it was installed.
    version = installed.version if is_recent(installed.version) else EXPORT_VERSION
    name = f"whywiki-{version}"
    paths = (file.relative_to(PACKAGE.parent) for file in PACKAGE.rglob("*") if file.is_file())
    files = {
        path.as_posix(): (PACKAGE.parent / path).read_bytes()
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
