"""A project's files and settings, with the position of each value and each refusal."""
