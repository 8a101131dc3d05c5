"""Integrations with frameworks. A package has only those that its contracts ask for."""
