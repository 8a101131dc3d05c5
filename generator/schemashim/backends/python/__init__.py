"""Prints a Python package, as `{path: text}`."""
