"""`snapshot`: writes the documents that the code of a project describes."""
