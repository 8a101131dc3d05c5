"""From files to a typed contract, with positions."""
