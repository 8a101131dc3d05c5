"""The files that all contracts of a package share."""

from inspect import getmembers, isclass

from schemashim.backends.python.formatting import formatted
from schemashim.backends.python.vendoring import library_files
from schemashim.backends.templates import fill
from schemashim.runtime import errors
from schemashim.runtime.requirements import OLDEST

_ERRORS = [
    name for name, one in getmembers(errors, isclass) if issubclass(one, errors.ContractError)
]
_OPTIONAL = {
    "http/api/multipart.py": "python-multipart>=0.0.18",
    "integrations/click.py": "click",
    "integrations/mcp.py": "mcp",
    "integrations/typer.py": "typer",
}
"""What a package needs only if it has that module of the runtime."""


def package_files(contracts: dict[str, dict[str, str]], others: dict[str, str]) -> dict[str, str]:
    """By path, given each contract's files by its module, and other code that needs the runtime."""
    names = {name.removesuffix(".py") for files in contracts.values() for name in files}
    needed = [f"{name}>={'.'.join(map(str, release))}" for name, release in OLDEST.items()]
    serves = any(name.endswith("/serving.py") for name in others) or "serving" in names
    init = fill("package/__init__.py", modules=sorted(contracts), errors=_ERRORS, serves=serves)
    sources = [init, *others.values()]
    for own in contracts.values():
        sources += (text for name, text in own.items() if name.endswith(".py"))
    libraries = library_files(sources)
    needed += sorted(one for module, one in _OPTIONAL.items() if f"_runtime/{module}" in libraries)
    files = {
        "__init__.py": init,
        ".gitattributes": fill("package/gitattributes"),
        "ruff.toml": fill("package/ruff.toml"),
        "requirements.txt": fill("package/requirements.txt", requirements=needed),
        "py.typed": "",
    }
    return formatted(files) | libraries
