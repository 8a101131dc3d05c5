"""`adapt`: converts JSON and JSON Lines of any size, in order, on all cores."""
