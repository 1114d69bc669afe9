"""`mkdocs serve`: each compiled file is made when it is requested, so a rebuild makes none."""

import logging
import re
import threading
import time
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.exceptions import Abort, MkDocsException
from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent

from whywiki.building.edition import Edition
from whywiki.building.site_files import INDEX_URL, page_files
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.locales import labels_for
from whywiki.site.render.turns_html import render_body
from whywiki.vault.privacy.last_scan import check_output, checked_attachment
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.state import input_state
from whywiki.wiki.search_index import index_files

_log = logging.getLogger("mkdocs.plugins.whywiki")

_MIN_PAUSE_SECONDS = 0.1
_PAUSE_PER_SCAN = 5  # times as long as the scan took
_LATER_PAGE = re.compile(r"_\d+/$")  # of a long record
_ERROR_FILE = "whywiki-error.html"
_ERROR_PAGE = """<!doctype html>
<html><head><meta charset="utf-8"><meta name="color-scheme" content="light dark">
<title>{title}</title></head>
<body style="font-family: sans-serif; max-width: 50rem; margin: 3rem auto; padding: 0 1rem">
<h1>{title}</h1><pre style="white-space: pre-wrap">{cause}</pre><p>{advice}</p></body></html>
"""


class Preview:
    edition: Edition

    def __init__(self) -> None:
        self.lock = threading.RLock()  # held during a rebuild
        self.rebuilds = 0
        self._failure: str | None = None  # why the last rebuild stopped

    def attach(self, server: LiveReloadServer) -> None:
        self._server, self._build = server, server.builder
        server.builder = self._rebuild
        server.set_app(self._respond)
        threading.Thread(target=self._watch, daemon=True).start()

    def _rebuild(self) -> None:
        """After a failure, MkDocs would keep every request waiting until the next good build."""
        try:
            self._build()
        except Exception as error:
            # MkDocs logs the error of a plugin, and raises `Abort` in its place.
            cause = error.__context__ if isinstance(error, Abort) else None
            self._failure = str(cause or error) or repr(error)
            _log.error("%s", error, exc_info=not isinstance(error, MkDocsException))
        else:
            self._failure = None

    def _watch(self) -> None:
        """Poll, since watching the folder would rebuild for Obsidian's own files, and without end
        for a wiki that sits inside its vault.
        """
        known = self.edition.wiki.state
        while True:
            started, project = time.monotonic(), self.edition.wiki.project
            if (state := input_state(project)) != known:
                # As if what the server does watch had changed. It joins them into one rebuild.
                for emitter in list(self._server.observer.emitters):
                    emitter.queue_event(FileModifiedEvent(emitter.watch.path))
            known = state
            # A large vault is scanned less often, to leave the processor mostly idle.
            time.sleep(max(_MIN_PAUSE_SECONDS, _PAUSE_PER_SCAN * (time.monotonic() - started)))

    def _respond(self, request: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        path = request["PATH_INFO"].encode("latin-1").decode(errors="ignore")
        if path.startswith("/livereload/") or not path.startswith(self._server.mount_path):
            return self._server.serve_request(request, start_response)
        name = path.removeprefix(self._server.mount_path)
        if path.endswith("/"):
            name += "index.html"
        heads: list[tuple[Any, ...]] = []
        while True:
            with self.lock:
                rebuilds, failure = self.rebuilds, self._failure
                error = failure or self._try_writing(name)
                served = self._error_request(request, error) if error else request
            body = self._server.serve_request(served, lambda *head: heads.append(head))
            # Otherwise a rebuild has ended meanwhile, and has cleared what we wrote.
            if (rebuilds, failure) == (self.rebuilds, self._failure):
                status, headers = heads[-1]
                start_response("500 Error" if error else status, headers)
                return body

    def _try_writing(self, wanted: str) -> str | None:
        """Make a file, and return the cause if that fails."""
        try:
            self._write(wanted)
        except WhywikiError as error:
            return str(error)
        return None

    def _error_request(self, request: WSGIEnvironment, cause: str) -> WSGIEnvironment:
        """Write the error as a page. Served like any other, it reloads once all is mended."""
        project = self.edition.wiki.project
        labels = labels_for(project.language)
        # The cause may quote the owner's files, and others can reach a public address.
        shown = labels["preview:see_terminal"] if project.is_public else cause
        page = _ERROR_PAGE.format(
            title=labels["preview:failed"], cause=escape(shown), advice=labels["preview:reloads"]
        )
        file = Path(self._server.root, _ERROR_FILE)
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, page.encode(), durable=False)
        return {**request, "PATH_INFO": self._server.mount_path + _ERROR_FILE}

    def _write(self, wanted: str) -> None:
        if not Path(self._server.root, wanted).is_file():
            # The server adds a missing slash when it finds the page.
            for name, data in self._files(wanted) or self._files(f"{wanted}/index.html"):
                check_output(name, data, masker_of(self.edition.wiki.project.settings))
                file = Path(self._server.root, name)
                file.parent.mkdir(parents=True, exist_ok=True)
                write_atomically(file, data, durable=False)

    def _files(self, name: str) -> list[tuple[str, bytes]]:
        edition, wiki = self.edition, self.edition.wiki
        url = name[: name.rfind("/") + 1]
        if make := edition.single_files.get(name):
            return [(name, make())]
        if url == INDEX_URL:
            try:
                return [(name, index_files(wiki, edition.shell.authored)[name.removeprefix(url)])]
            except KeyError:
                return []
        if card := edition.record_at(_LATER_PAGE.sub("/", url)):
            return edition.record_files(card, render_body(wiki.load(card.id), wiki.project))
        if page := edition.page_at(url):
            files = dict(page_files(edition.sheet(page), edition.shell.frames))
            return [(name, files[name])] if name in files else []
        attachment = wiki.references.attachments.get(name)
        return [(name, checked_attachment(attachment))] if attachment else []
