"""`audit`: how well a tool versions its output, from what it can be seen to do."""
