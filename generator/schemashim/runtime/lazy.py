"""Attributes of a contract's package that are imported when they are first used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any


def lazy_attributes(package: str, models: dict[str, str]) -> Callable[[str], Any]:
    """A module-level `__getattr__`, given the subpackage of each version's model."""
    modules = {"CHANGELOG": "changelog"} | {name: f"{at}.models" for name, at in models.items()}
    modules |= {f"{name}Dict": f"{at}.dicts" for name, at in models.items()}

    def attribute(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(f".{modules[name]}", package), name)

    return attribute
