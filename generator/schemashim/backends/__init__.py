"""Printers of the compiler's output."""
