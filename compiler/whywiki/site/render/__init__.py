"""Pages and records as HTML, Markdown and feeds."""
