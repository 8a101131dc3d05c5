"""A shop that is written for the newest version of `specs/shop`, and serves all three."""
