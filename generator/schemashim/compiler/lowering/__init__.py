"""From linked schemas to operations, with a check wherever a result cannot be proved valid."""
