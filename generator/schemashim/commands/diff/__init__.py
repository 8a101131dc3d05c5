"""`diff`: judges the edits since a git commit for each consumer as it was there."""
