"""Mermaid diagrams. A page holds a diagram's source, and `assets/diagrams.js` draws it."""

from pathlib import Path

from whywiki.site.render.html import ASSETS_URL

DIAGRAM_TAG = '<div class="ww-diagram">'

_SITE = Path(__file__).parents[1]
# By URL, the files that a site holds only if one of its pages has a diagram.
DIAGRAM_FILES = {
    f"{ASSETS_URL}/diagrams.js": _SITE / "assets/diagrams.js",
    f"{ASSETS_URL}/mermaid.min.js": _SITE / "vendor/mermaid-13.0.0/mermaid.min.js",
    f"{ASSETS_URL}/mermaid.LICENSE.txt": _SITE / "vendor/mermaid-13.0.0/LICENSE",
}


def diagram_block(source_block: str, summary: str) -> str:
    """Wrap a code block. It stays open unless the browser can draw the diagram."""
    return (
        f'{DIAGRAM_TAG}<details class="ww-fold" open>'
        f"<summary>{summary}</summary>{source_block}</details></div>"
    )
