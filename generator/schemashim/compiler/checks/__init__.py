"""The refusals that concern a mapping, or a contract, as a whole."""
