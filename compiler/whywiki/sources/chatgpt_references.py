"""The sources that a ChatGPT reply cites, which its metadata holds."""

from whywiki.sources.log import Entry
from whywiki.sources.values import blocks, text_of
from whywiki.vault.speech.chatgpt_markers import without_markers
from whywiki.vault.speech.inline import file_name, web_link


def with_links(text: str, metadata: Entry) -> str:
    """Turn a reply's markers into the names and links that they stand for."""
    shown = {}
    for citation in blocks(metadata.get("citations")):  # older exports give only the position
        start, end = citation.get("start_ix"), citation.get("end_ix")
        if isinstance(start, int) and isinstance(end, int):
            shown[text[start:end]] = _cited(blocks(citation.get("metadata")))
    for reference in blocks(metadata.get("content_references")):
        marker = str(reference.get("matched_text"))
        if words := _shown(marker, reference):
            shown[marker] = words
    return without_markers(text, shown)


def _shown(marker: str, reference: Entry) -> str:
    # Showing a picture would make the reader's browser fetch it from another site.
    alternative = text_of(reference.get("alt")).replace("[![", "[[").replace("![", "[")
    items = blocks(reference.get("items"))
    supporting = [site for item in items for site in blocks(item.get("supporting_websites"))]
    pages = [page for page in (reference, *items, *supporting) if page.get("url")]
    if alternative:
        return alternative + _cited([p for p in pages if str(p["url"]) not in alternative])
    if (words := without_markers(marker)) and len(pages) == 1 and "](" not in words:
        return web_link(words, pages[0]["url"])
    if reference.get("type") == "file" and reference.get("name"):
        return f" ({file_name(reference['name'])})"
    return words + _cited(pages)


def _cited(pages: list[Entry]) -> str:
    links = dict.fromkeys(web_link(page.get("title"), page.get("url")) for page in pages)
    listed = ", ".join(filter(None, links))
    return f" ({listed})" if listed else ""
