"""No modules of the toolkit import each other in a circle."""

import ast
from collections.abc import Container, Iterator
from graphlib import CycleError, TopologicalSorter
from importlib.util import resolve_name
from pathlib import Path

import pytest

TOOLKIT = Path(__file__).parents[1] / "generator" / "schemashim"


def imported_names(file: Path, package: str) -> Iterator[str]:
    """Yield what a file imports, also inside functions and under `TYPE_CHECKING`."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def modules_run(name: str, importer: str, modules: Container[str]) -> Iterator[str]:
    """Yield the module that an imported name is in, and the packages that are entered for it."""
    # `from a import b` needs the module a.b if there is one, and otherwise the module a.
    module = name if name in modules else name.rpartition(".")[0]
    yield module
    while module := module.rpartition(".")[0]:
        if not f"{importer}.".startswith(f"{module}."):
            yield module


def find_circle(root: Path) -> list[str]:
    """Return the modules of one circle of imports in a package, or an empty list."""
    imports = {}
    for file in root.rglob("*.py"):
        package = ".".join(file.parent.relative_to(root.parent).parts)
        module = package if file.stem == "__init__" else f"{package}.{file.stem}"
        imports[module] = set(imported_names(file, package))
    graph = {
        module: {needed for name in names for needed in modules_run(name, module, imports)}
        for module, names in imports.items()
    }
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        return list(reversed(error.args[1]))
    return []


def test_the_toolkit_has_no_circle_of_imports() -> None:
    circle = find_circle(TOOLKIT)
    assert not circle, " imports ".join(circle)


@pytest.mark.parametrize(
    "source",
    [
        "import shop.cart",
        "from . import cart",
        "if TYPE_CHECKING:\n    from .cart import Cart",
        "def total():\n    from shop.cart import Cart",
    ],
)
def test_a_circle_is_found_however_it_is_written(tmp_path: Path, source: str) -> None:
    root = tmp_path / "shop"
    root.mkdir()
    (root / "cart.py").write_text("from .price import total")
    (root / "price.py").write_text(source)
    assert set(find_circle(root)) == {"shop.cart", "shop.price"}


def test_a_circle_through_a_packages_init_is_found(tmp_path: Path) -> None:
    root = tmp_path / "shop"
    (root / "taxes").mkdir(parents=True)
    (root / "cart.py").write_text("from shop.taxes.base import Tax")
    (root / "taxes" / "base.py").write_text("")
    (root / "taxes" / "__init__.py").write_text("from shop.cart import Cart")
    assert set(find_circle(root)) == {"shop.cart", "shop.taxes"}
