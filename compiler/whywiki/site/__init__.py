"""Pages: composing them, and rendering them as HTML or Markdown."""
