"""Thin ties to frameworks. A package carries only those that its contracts ask for."""
