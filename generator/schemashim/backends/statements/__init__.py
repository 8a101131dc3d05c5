"""Turns operations into the statements of `nodes`, which each language's printer then spells."""
