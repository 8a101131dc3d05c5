"""Producers and readers of versioned responses."""
