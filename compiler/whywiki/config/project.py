"""A wiki, and where its files are."""

import os
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec import Struct

from whywiki.config.settings import Settings

DEFAULT_VAULT = "content/vault"
VAULT_VARIABLE = "SECOND_BRAIN_DIR"
CACHE_FOLDER = ".whywiki"


class Project(Struct, frozen=True, kw_only=True, dict=True):
    """A wiki: its settings and its folders, all absolute."""

    config_file: Path
    settings: Settings
    language: str
    docs_dir: Path
    site_dir: Path
    theme_dir: Path | None = None
    is_public: bool = False  # the view that others will see, not the owner's

    def for_publishing(self) -> "Project":
        return msgspec.structs.replace(self, is_public=True)

    @property
    def is_filtered(self) -> bool:
        publish = self.settings.publish
        return self.is_public and bool(publish.is_allow_list or publish.excluded)

    @property
    def is_reduced(self) -> bool:
        """Whether this view leaves out tool input and output and injected text."""
        return self.is_public and self.settings.publish.text != "all"

    @property
    def is_cited_only(self) -> bool:
        """Whether this view holds only the passages that its pages cite."""
        return self.is_public and self.settings.publish.text == "cited"

    @property
    def hides_pictures(self) -> bool:
        """Whether this view leaves out the pictures of sessions."""
        return self.is_cited_only or (self.is_public and not self.settings.publish.pictures)

    @property
    def root(self) -> Path:
        return self.config_file.parent

    @cached_property
    def vault(self) -> Path:
        named = self.settings.vault or os.environ.get(VAULT_VARIABLE) or DEFAULT_VAULT
        return (self.root / Path(named).expanduser()).resolve()

    @cached_property
    def cache_dir(self) -> Path:
        return self.root / CACHE_FOLDER

    @property
    def curation_file(self) -> Path:
        return self.root / "decisions.yml"

    @property
    def introduction_folders(self) -> list[Path]:
        named = self.settings.topics.introductions
        return [(self.root / Path(name).expanduser()).resolve() for name in named]

    @property
    def own_folders(self) -> set[Path]:
        """The folders that never hold records, even when the wiki sits inside the vault."""
        return {self.docs_dir, self.site_dir, self.cache_dir, self.theme_dir or self.cache_dir}
