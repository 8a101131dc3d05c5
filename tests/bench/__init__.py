"""`nox -s bench`: the toolkit beside its peers, on the same work, in one run."""
