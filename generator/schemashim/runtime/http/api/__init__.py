"""The core for a whole API, which routes by each version's document."""
