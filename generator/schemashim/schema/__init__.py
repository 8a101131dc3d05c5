"""Loads JSON Schemas of any draft as one flat document, and answers questions about them."""
