"""The articles that travel with an export."""

from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from whywiki.sharing.folder import Shared
from whywiki.vault.articles import article_path
from whywiki.vault.generated import generated_bytes
from whywiki.vault.privacy.masking import masker_of
from whywiki.wiki import Wiki


def exported_articles(wiki: Wiki, names: Mapping[str, str]) -> Iterator[tuple[str, Shared]]:
    """Yield a file for each article whose records all go out. `names` gives each one's note."""
    if not wiki.article_files:
        return
    mask = masker_of(wiki.project.settings)
    for url, (article, _, is_stale) in wiki.articles.all().items():
        if not article.records <= names.keys():
            continue
        travelling = replace(
            article,
            # Cited passages give other entries than the whole records did.
            inputs="" if is_stale else wiki.articles.subjects.digest_at(url) or "",
            sources=[replace(source, text=mask(source.text)) for source in article.sources],
            notes={record: names[record] for record in sorted(article.records)},
        )
        yield article_path(url), Shared(generated_bytes(travelling))
