"""Reaching a model through an OpenAI-compatible API."""

import contextlib
import http.client
import re
import time
import urllib.request
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from whywiki.distill.models import MAX_REPLY_BYTES, NoReply, detail_of, within_limit
from whywiki.errors import WhywikiError
from whywiki.vault.privacy.masking import Masker

_PASSING = (408, 409, 425, 429)  # and every 5xx
_ABOUT_ONE_REQUEST = (400, 413, 422)
# A `finish_reason` that says the model had not done. Servers name a good end in too many ways.
_UNFINISHED = re.compile(r"length|token_limit|max_|filter|safety|error|abort|cancel|tool|function")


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
        if self._key:
            headers["Authorization"] = f"Bearer {self._key}"
        request = urllib.request.Request(self._url, msgspec.json.encode(body), headers)
        data, deadline = b"", time.monotonic() + self._timeout
        try:
            with self._opener.open(request, timeout=self._timeout) as response:
                while chunk := response.read1(MAX_REPLY_BYTES):
                    data = within_limit(data + chunk)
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
        return detail_of(text.replace(self._key, "…") if self._key else text, self._mask)


def _whole_text(choice: _Choice, mask: Masker) -> str:
    if choice.finish_reason and _UNFINISHED.search(choice.finish_reason.lower()):
        reason = f"the reply was cut off (finish_reason: {detail_of(choice.finish_reason, mask)})"
        raise NoReply(reason, may_pass=False)
    return choice.message.content or ""


def _is_plain(text: str) -> bool:
    return all("!" <= character <= "~" for character in text)
