"""Pairs the fields of two schemas by the rules of a mapping, or finds why they cannot be."""
