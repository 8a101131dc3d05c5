"""Results for people: on a terminal, as Markdown and as a page."""
