"""Reads a project's files and settings, and reports errors with their positions."""
