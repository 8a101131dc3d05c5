from tests.support.api import ask

__all__ = ["ask"]
