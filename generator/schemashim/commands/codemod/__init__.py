"""`scan` and `migrate`: what consumer code reads, and its move to another version."""
