"""`draft`: starts a contract from schema files, and adds the rules that it lacks."""
