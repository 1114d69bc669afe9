"""One tab, driven alike in Chromium and in Firefox.

Playwright drives only its own build of Firefox, so the system's is spoken to in WebDriver BiDi.
"""

import contextlib
import itertools
import json
import re
import subprocess
import time

from websockets.sync.client import connect

PATIENCE_SECONDS = 20
# With no name resolved, Firefox cannot call home.
PREFERENCES = 'user_pref("network.dns.disabled", true);\n'


class PageError(Exception):
    """A script failed, or its page went away under it."""


class Tab:
    """`base` is the site's address. A subclass gives `_open`, `_evaluate` and `resize`."""

    base = ""

    def goto(self, url):
        self._open(self.base + url)

    def value(self, expression):
        return json.loads(self._evaluate(f"JSON.stringify(({expression}) ?? null)"))

    def until(self, expression, expected=True):
        """Wait for an expression to have a value, through any navigation."""
        deadline, seen = time.monotonic() + PATIENCE_SECONDS, None
        while time.monotonic() < deadline:
            with contextlib.suppress(PageError):
                if (seen := self.value(expression)) == expected:
                    return
            time.sleep(0.05)
        raise AssertionError(f"{expression} is {seen!r}, not {expected!r}")

    def click(self, selector, number=0):
        node = f"document.querySelectorAll({json.dumps(selector)})[{number}]"
        self.until(f"Boolean({node})")
        self.value(f"void setTimeout(() => {node}.click())")

    def type(self, selector, text):
        node = f"document.querySelector({json.dumps(selector)})"
        self.until(f"Boolean({node})")
        self.value(f"{node}.value = {json.dumps(text)}")
        self.value(f"{node}.dispatchEvent(new InputEvent('input'))")

    def back(self):
        self.value("void setTimeout(() => history.back())")


class ChromiumTab(Tab):
    def __init__(self, page):
        self._page = page

    def resize(self, width, height):
        self._page.set_viewport_size({"width": width, "height": height})

    def _open(self, address):
        self._page.goto(address)

    def _evaluate(self, expression):
        try:
            return self._page.evaluate(expression)
        except Exception as error:
            raise PageError(error) from error


class FirefoxTab(Tab):
    def __init__(self, ask):
        self._ask = ask
        self._context = ask("browsingContext.create", type="tab")["context"]

    def close(self):
        self._ask("browsingContext.close", context=self._context)

    def resize(self, width, height):
        size = {"width": width, "height": height}
        self._ask("browsingContext.setViewport", context=self._context, viewport=size)

    def _open(self, address):
        self._ask("browsingContext.navigate", context=self._context, url=address, wait="complete")

    def _evaluate(self, expression):
        target = {"context": self._context}
        ran = self._ask("script.evaluate", expression=expression, target=target, awaitPromise=False)
        if ran["type"] != "success":
            raise PageError(ran["exceptionDetails"]["text"])
        return ran["result"]["value"]


@contextlib.contextmanager
def running_firefox(program, profile):
    """Start Firefox, and yield a function that gives it a command and returns the result."""
    (profile / "user.js").write_text(PREFERENCES)
    command = [program, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    log, numbers = profile / "log", itertools.count()
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            while not (address := re.search(r"listening on (ws://\S+)\n", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[1]}/session", proxy=None, open_timeout=60) as socket:

                def ask(method, **params):
                    number = next(numbers)
                    socket.send(json.dumps({"id": number, "method": method, "params": params}))
                    while (answer := json.loads(socket.recv(120))).get("id") != number:
                        pass
                    if answer["type"] == "error":
                        raise PageError(answer["message"])
                    return answer["result"]

                ask("session.new", capabilities={})
                yield ask
        finally:
            process.terminate()
