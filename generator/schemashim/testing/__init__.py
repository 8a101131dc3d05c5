"""What the matrix and the generated tests run on. Parsers and adapters never import it."""
