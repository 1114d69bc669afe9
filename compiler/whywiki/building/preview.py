"""`mkdocs serve`: each compiled file is made when it is requested, so a rebuild makes none."""

import threading
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from mkdocs.livereload import LiveReloadServer
from watchdog.events import FileModifiedEvent

from whywiki.building.edition import Edition
from whywiki.building.site_files import INDEX_URL, page_files
from whywiki.errors import WhywikiError
from whywiki.files import write_atomically
from whywiki.site.render.turns_html import render_body
from whywiki.vault.privacy.last_scan import check_output, checked_attachment
from whywiki.vault.privacy.masking import masker_of
from whywiki.vault.state import input_state

_MIN_PAUSE_SECONDS = 0.1
_PAUSE_PER_SCAN = 5  # times as long as the scan took


class Preview:
    edition: Edition

    def __init__(self) -> None:
        self.lock = threading.RLock()  # held during a rebuild
        self.rebuilds = 0

    def attach(self, server: LiveReloadServer) -> None:
        self._server = server
        server.set_app(self._respond)
        threading.Thread(target=self._watch, daemon=True).start()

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
        heads: list[tuple[Any, ...]] = []
        while True:
            with self.lock:
                rebuilds = self.rebuilds
                try:
                    self._write(name + "index.html" if path.endswith("/") else name)
                except WhywikiError as error:
                    start_response("500 Error", [("Content-Type", "text/plain; charset=utf-8")])
                    return [str(error).encode()]
            body = self._server.serve_request(request, lambda *head: heads.append(head))
            if rebuilds == self.rebuilds:  # else a rebuild has cleared what we wrote
                start_response(*heads[-1])
                return body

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
                return [(name, wiki.index_files(edition.shell.authored)[name.removeprefix(url)])]
            except KeyError:
                return []
        if card := edition.record_at(url):
            return [edition.record_file(card, render_body(wiki.load(card.id), wiki.project))]
        if page := edition.page_at(url):
            files = dict(page_files(edition.sheet(page), edition.shell.frames))
            return [(name, files[name])] if name in files else []
        attachment = wiki.references.attachments.get(name)
        return [(name, checked_attachment(attachment))] if attachment else []
