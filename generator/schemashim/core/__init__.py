"""JSON values, paths and validation. Each generated package gets a copy of what it uses."""
