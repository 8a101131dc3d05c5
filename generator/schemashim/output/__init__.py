"""`generate`: builds each contract, reusing earlier builds, and writes the package."""
