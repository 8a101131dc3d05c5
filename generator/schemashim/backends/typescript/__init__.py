"""Prints a program as TypeScript."""
