"""Tests on real schemas. `nox -s corpus` runs them where ../shared/data is present."""
