"""From plans to the text of the generated package, as `{path: text}`."""
