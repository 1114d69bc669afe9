"""The MkDocs plugin. MkDocs builds people's pages and our frames; we then fill the frames."""

import contextlib
import ipaddress
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import click
from jinja2 import BytecodeCache, Environment
from jinja2.bccache import Bucket
from mkdocs.config.config_options import ExtraScriptValue
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.livereload import LiveReloadServer
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import CountHandler

from whywiki.building.build import Build
from whywiki.building.frame import (
    FRAME_NAME,
    NEEDS_DIRECTORY_URLS,
    NOT_OFFLINE,
    PLACEHOLDER,
    placeholder_source,
)
from whywiki.building.markdown_renewal import write_markdown_folders
from whywiki.building.preview import Preview
from whywiki.building.site_files import SCRIPT, STYLESHEET
from whywiki.config import Project, load_project, parse_settings
from whywiki.errors import WhywikiError
from whywiki.model import url_of
from whywiki.site.pages.page import file_of
from whywiki.store.cache import LASTING, Cache
from whywiki.vault.docs_files import DRAFT, Exclusions

log = get_plugin_logger("whywiki")

_GOOGLE_FONTS = {"text": "Roboto", "code": "Roboto Mono"}


class _LinkableFiles(Files):
    """Lets people's pages link to a compiled one under `--strict`. We write it ourselves."""

    is_compiled: Callable[[str], bool]

    def get_file_from_path(self, path: str) -> File | None:
        found = super().get_file_from_path(path)
        if found or not (path.endswith(".md") and self.is_compiled(url_of(path))):
            return found
        return File(path, None, "", use_directory_urls=True, inclusion=InclusionLevel.NOT_IN_NAV)


class _CompiledTemplates(BytecodeCache):
    """Compiling the theme's templates takes longer than rendering all that MkDocs builds."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache

    def load_bytecode(self, bucket: Bucket) -> None:
        if code := self._cache.get(f"{LASTING}.{bucket.key}", bytes):
            bucket.bytecode_from_string(code)

    def dump_bytecode(self, bucket: Bucket) -> None:
        self._cache.put(f"{LASTING}.{bucket.key}", bucket.bytecode_to_string())


class WhywikiPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    started: Build | None = None  # by `whywiki build`, which reads the vault while MkDocs loads
    _is_serving = False
    _preview: Preview | None = None

    def load_config(self, options: dict[str, Any], config_file_path: str | None = None) -> Any:
        """The settings are checked by the same code as on the command line."""
        try:
            if config_file_path and Path(config_file_path).is_file():
                load_project(Path(config_file_path))  # for slips that MkDocs's reading passes over
            self._settings = parse_settings(options, Path(config_file_path or "mkdocs.yml"))
        except WhywikiError as error:
            return [("whywiki", str(error))], []
        return super().load_config({}, config_file_path)

    def on_startup(self, *, command: str, dirty: bool) -> None:
        self._is_serving = command == "serve"
        # Without live reload, MkDocs shows no plugin its server, so all files are made at once.
        context = click.get_current_context(silent=True)
        self._preview = Preview() if context and context.params.get("livereload") else None

    @event_priority(100)
    def on_config(self, config: MkDocsConfig) -> None:
        self._cleanup = contextlib.ExitStack()
        if not config.use_directory_urls:
            raise PluginError(NEEDS_DIRECTORY_URLS)
        if preview := self._preview:
            self._cleanup.enter_context(preview.lock)
            preview.rebuilds += 1
        with _as_plugin_error():
            self._build = self.started or self._cleanup.enter_context(
                Build(self._project(config), is_lazy=bool(preview))
            )
        self._is_plain_build = not (self.started or self._is_serving)
        self.started = None
        # MkDocs empties site_dir before it builds, so a failure would leave nothing.
        self._cleanup.callback(setattr, config, "site_dir", config.site_dir)
        config.site_dir = str(self._build.theme_dir)
        # Under --strict, MkDocs counts warnings only after on_post_build.
        self._warnings = CountHandler(level=logging.WARNING)
        logging.getLogger("mkdocs").addHandler(self._warnings)
        self._cleanup.callback(logging.getLogger("mkdocs").removeHandler, self._warnings)

        if config.theme.get("font") == _GOOGLE_FONTS:
            config.theme["font"] = False
        if theme_search := config.plugins.get("material/search"):
            theme_search.config["enabled"] = False
        script = ExtraScriptValue(SCRIPT)
        script.type = "module"
        config.extra_javascript.append(script)
        config.extra_css.insert(0, STYLESHEET)

    def _project(self, config: MkDocsConfig) -> Project:
        return Project(
            config_file=Path(config.config_file_path or "mkdocs.yml").resolve(),
            settings=self._settings,
            language=str(config.theme.get("language", "en")),
            docs_dir=Path(config.docs_dir).resolve(),
            site_dir=Path(config.site_dir).resolve(),
            theme_dir=Path(config.theme.custom_dir).resolve() if config.theme.custom_dir else None,
            is_public=not (self._is_serving and _is_loopback(config)),
        )

    def on_pre_build(self, *, config: MkDocsConfig) -> None:
        if not config.use_directory_urls:  # another plugin has turned it off since `on_config`
            raise PluginError(NOT_OFFLINE)

    @event_priority(-100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        with _as_plugin_error():
            self._leave_out(files, config)
        authored = files.documentation_pages(inclusion=InclusionLevel.is_included)
        self._authored = {
            unquote(file.url).removeprefix("./"): Path(file.abs_src_path)
            for file in authored
            if file.abs_src_path
        }
        with _as_plugin_error():
            edition = self._build.edition
            edition.check_addresses(self._authored)
        titles = edition.placeholders
        self._top_urls = [url for url in titles if FRAME_NAME not in url]
        for url in (url for url in titles if url not in self._authored):
            if left_out := files.get_file_from_path(file_of(url)):
                files.remove(left_out)
            content, inclusion = placeholder_source(titles[url]), InclusionLevel.NOT_IN_NAV
            files.append(File.generated(config, file_of(url), content=content, inclusion=inclusion))
        # Without the language packs for the theme's own search, which is off.
        linkable = _LinkableFiles(
            file for file in files if not file.src_uri.startswith("assets/javascripts/lunr/")
        )
        linkable.is_compiled = edition.has
        return linkable

    def _leave_out(self, files: Files, config: MkDocsConfig) -> None:
        """MkDocs would serve drafts on any address. Only the owner's preview may show them."""
        project = self._build.project
        exclusions = Exclusions(project)
        for file in files:
            is_own = file.src_dir == config.docs_dir
            if file.abs_src_path and (is_own or file.is_documentation_page()):
                reason = exclusions.reason(file.src_uri, Path(file.abs_src_path))
                if reason and (reason != DRAFT or project.is_public):
                    file.inclusion = InclusionLevel.EXCLUDED

    def on_nav(self, nav: Navigation, /, *, config: MkDocsConfig, files: Files) -> None:
        """Add our sections after the home page, unless `nav` places them itself."""
        pages = {file.page.url: file.page for file in files.documentation_pages() if file.page}
        self._top_pages = {url: pages[url] for url in self._top_urls}
        missing = [page for page in self._top_pages.values() if page not in nav.pages]
        position = 1 if nav.items and nav.items[0] is pages[""] else 0
        nav.items[position:position] = missing
        nav.homepage = pages[""]

    def on_page_markdown(
        self, markdown: str, /, *, page: Page, config: MkDocsConfig, **_: Any
    ) -> str:
        is_ours = page.url in self._top_urls or FRAME_NAME in page.url
        if is_ours and "navigation.tabs" in config.theme.get("features", ()):
            page.meta.setdefault("hide", ["navigation"])
        return markdown + PLACEHOLDER if is_ours else markdown

    def on_env(self, env: Environment, /, **_: Any) -> None:
        env.bytecode_cache = _CompiledTemplates(Cache(self._build.project))

    def on_page_context(self, context: Any, /, *, page: Page, **_: Any) -> None:
        self._mark_section(page, active=True)

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> None:
        self._mark_section(page, active=False)

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        with _as_plugin_error(), self._cleanup:
            if not (config.strict and self._warnings.get_counts()):
                self._build.publish(self._authored, config.site_name, config.site_url)
                if self._is_plain_build:  # `whywiki build` renews them itself
                    for line in write_markdown_folders(self._build.edition.wiki):
                        log.info(line)
                if self._preview:
                    self._preview.edition = self._build.edition
            for line in self._build.edition.report():
                log.info(line)

    def on_build_error(self, *, error: Exception) -> None:
        self.on_shutdown()

    def on_shutdown(self) -> None:
        getattr(self, "_cleanup", contextlib.ExitStack()).close()

    def on_serve(self, server: LiveReloadServer, /, **_: Any) -> None:
        if self._preview:
            self._preview.attach(server)

    def _mark_section(self, page: Page, *, active: bool) -> None:
        if FRAME_NAME in page.url:
            self._top_pages[page.url.removeprefix(f"{FRAME_NAME}/")].active = active


@contextlib.contextmanager
def _as_plugin_error() -> Iterator[None]:
    try:
        yield
    except (WhywikiError, OSError) as error:
        raise PluginError(str(error)) from None


def _is_loopback(config: MkDocsConfig) -> bool:
    host = config.dev_addr.host if config.dev_addr else ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
