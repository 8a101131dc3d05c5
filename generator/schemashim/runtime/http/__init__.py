"""HTTP middleware: a core that does no I/O, and the ASGI and WSGI drivers that run it."""
