"""The two ways to reach a model: a command, and an OpenAI-compatible endpoint."""

import contextlib
import http.client
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
import time
import urllib.request
from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from whywiki.errors import WhywikiError
from whywiki.vault.privacy.masking import Masker

MAX_REPLY_BYTES = 200_000
PAUSES = (2, 10)  # seconds before each further try
MAX_WAIT = 120  # the longest Retry-After that is sat out
_DETAIL_CHARS = 200
_PASSING = (408, 409, 425, 429)  # and every 5xx
_ABOUT_ONE_REQUEST = (400, 413, 422)
# A `finish_reason` that says the model had not done. Servers name a good end in too many ways.
_UNFINISHED = re.compile(r"length|token_limit|max_|filter|safety|error|abort|cancel|tool|function")


class NoReply(Exception):
    """One request failed. A fault that all would share is a WhywikiError."""

    def __init__(self, reason: str, *, may_pass: bool = True, wait: int = 0) -> None:
        super().__init__(reason)
        self.may_pass, self.wait = may_pass, wait


class ModelCommand:
    """Gets the prompt on stdin. No shell runs, and no recorded text is in its arguments."""

    def __init__(self, line: str, timeout: float, mask: Masker) -> None:
        self._mask = mask
        try:
            words = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
        except ValueError as error:
            raise WhywikiError(f"--command: {error}") from None
        if not (program := words and shutil.which(os.path.expanduser(words[0]))):
            raise WhywikiError(f"--command: there is no program {''.join(words[:1])!r}")
        self._arguments, self._timeout = [program, *words[1:]], timeout
        self.name = self.place = Path(words[0]).name  # its arguments may hold a key
        self._running: set[subprocess.Popen[bytes]] = set()
        self._starting, self._is_stopped = threading.Lock(), False

    def stop(self) -> None:
        """End the programs that other threads are waiting for, and start no more."""
        with self._starting:
            self._is_stopped = True
        for process in list(self._running):
            _end(process)

    def ask(self, prompt: str) -> str:
        # Files, since a pipe stays open as long as any process that the command left behind.
        with tempfile.TemporaryFile() as reply, tempfile.TemporaryFile() as errors:
            with self._starting:
                if self._is_stopped:
                    raise NoReply("the run was stopped", may_pass=False)
                process = subprocess.Popen(
                    self._arguments,
                    stdin=subprocess.PIPE,
                    stdout=reply,
                    stderr=errors,
                    start_new_session=True,
                )
                self._running.add(process)
            try:
                process.communicate(prompt.encode(), self._timeout)
            except subprocess.TimeoutExpired:
                raise NoReply(f"no answer in {self._timeout:g} s") from None
            finally:
                _end(process)
                self._running.discard(process)
            reply.seek(0)
            errors.seek(0)
            data = reply.read(MAX_REPLY_BYTES + 1)
            if process.returncode:
                said = (errors.read(MAX_REPLY_BYTES) or data).decode(errors="replace")
                detail = _detail(said, self._mask)
                raise NoReply(f"{self.name} exited with {process.returncode}: {detail}")
            return _checked(data).decode("utf-8-sig", "replace")


def _end(process: "subprocess.Popen[bytes]") -> None:
    """With its children, which would go on spending."""
    if process.poll() is None:
        if hasattr(os, "killpg"):
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
        process.kill()
        process.wait()


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Struct):
    choices: list[_Choice]


class Endpoint:
    def __init__(self, url: str, model: str, key: str, timeout: float, mask: Masker) -> None:
        self._mask = mask
        try:
            parts = urlsplit(url)
            is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_valid = False
        if not (is_valid and _is_plain(url)) or "@" in parts.netloc:
            raise WhywikiError("--endpoint takes a URL such as http://localhost:8080/v1")
        if not _is_plain(key):
            raise WhywikiError("The API key holds a space or a character outside ASCII.")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") + "/chat/completions"
        self._url, self._key, self._timeout = parts._replace(path=path).geturl(), key, timeout
        self.name, self.place = model, f"{model} at {parts.netloc}"
        # No redirect is followed, and a proxy sees only a tunnel: the key has one reader.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(urllib.request.HTTPSHandler())
        if parts.scheme == "https":
            self._opener.add_handler(urllib.request.ProxyHandler())

    def ask(self, prompt: str) -> str:
        # Nothing else, since every other parameter is refused by some server or model.
        body = {"model": self.name, "messages": [{"role": "user", "content": prompt}]}
        headers = {"Content-Type": "application/json", "User-Agent": "whywiki"}
        headers |= {"Authorization": f"Bearer {self._key}"} if self._key else {}
        request = urllib.request.Request(self._url, msgspec.json.encode(body), headers)
        data, deadline = b"", time.monotonic() + self._timeout
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                while chunk := response.read1(MAX_REPLY_BYTES):
                    data = _checked(data + chunk)
                    if time.monotonic() > deadline:  # some servers send spaces while they work
                        raise TimeoutError
        except TimeoutError:
            raise NoReply(f"no answer in {self._timeout:g} s") from None
        except (OSError, http.client.HTTPException) as error:
            raise NoReply(self._without_key(str(getattr(error, "reason", error)))) from None
        if response.status == 200:
            with contextlib.suppress(ValueError, IndexError, RecursionError):
                choice = msgspec.json.decode(data, type=_Completion).choices[0]
                return _whole_text(choice, self._mask)
        reason = f"HTTP {response.status}: {self._without_key(data.decode(errors='replace'))}"
        if response.status == 200:
            raise NoReply(f"no chat completion in {reason}")
        if response.status in _PASSING or response.status >= 500:
            wait = response.headers.get("Retry-After", "")[:9]
            raise NoReply(reason, wait=int(wait) if wait.isdecimal() else 0)
        if response.status in _ABOUT_ONE_REQUEST:
            raise NoReply(reason, may_pass=False)
        advice = "Redirects are not followed. " if response.status < 400 else ""
        raise WhywikiError(
            f"{self.place}: {reason}\n{advice}Check --endpoint, --model and the key."
        )

    def stop(self) -> None:
        """Do nothing: a request ends with this process."""

    def _without_key(self, text: str) -> str:
        return _detail(text.replace(self._key, "…") if self._key else text, self._mask)


Model = ModelCommand | Endpoint


def ask_patiently(model: Model, prompt: str, tell: Callable[[str], None]) -> str:
    """Return the reply, after further tries if a failure may pass. `tell` hears of each."""
    for pause in PAUSES:
        try:
            return _answer(model, prompt)
        except NoReply as failure:
            if not failure.may_pass:
                raise
            if failure.wait > MAX_WAIT:
                raise WhywikiError(
                    f"{model.place} asks to wait {failure.wait} s: {failure}"
                ) from None
            tell(f"{failure}; trying again in {max(pause, failure.wait)} s")
            time.sleep(max(pause, failure.wait))
    return _answer(model, prompt)


def _answer(model: Model, prompt: str) -> str:
    if reply := model.ask(prompt).strip():
        return reply
    raise NoReply("the reply was empty")


def _whole_text(choice: _Choice, mask: Masker) -> str:
    if choice.finish_reason and _UNFINISHED.search(choice.finish_reason.lower()):
        reason = f"the reply was cut off (finish_reason: {_detail(choice.finish_reason, mask)})"
        raise NoReply(reason, may_pass=False)
    return choice.message.content or ""


def _is_plain(text: str) -> bool:
    return all("!" <= character <= "~" for character in text)


def _checked(reply: bytes) -> bytes:
    if len(reply) > MAX_REPLY_BYTES:
        raise NoReply(f"the reply is over {MAX_REPLY_BYTES // 1000} kB", may_pass=False)
    return reply


def _detail(text: str, mask: Masker) -> str:
    return " ".join(mask(text).split())[:_DETAIL_CHARS]
