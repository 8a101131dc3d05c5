"""The base paths that a document's `servers` put before its operations."""

import re
from collections.abc import Iterator
from itertools import product
from math import prod

from schemashim.schema.reading import elements, fault, members, optional, required_text
from schemashim.schema.resources import Location

_ORIGIN = re.compile(r"^([^/]*:)?//[^/]*|^\.")
_MAX_BASE_PATHS = 1000


def base_paths(owner: Location) -> tuple[str, ...]:
    """Return the base paths of a document, a path or an operation. `{}` matches any segment."""
    urls = [url for server in elements(owner, "servers") for url in _urls(server)]
    if (swagger_base := optional(owner, "basePath", str)) is not None:
        urls.append(swagger_base)
    return tuple(dict.fromkeys(map(_path_of, urls)))


def _path_of(url: str) -> str:
    path = _ORIGIN.sub("", url).strip("/")
    return f"/{path}" if path else ""


def _urls(server: Location) -> Iterator[str]:
    """Yield the server's URL for each value of its variables, the defaults first."""
    template = required_text(server, "url")
    # The host's variables make no difference to the path, unless they hold the whole origin.
    template = _ORIGIN.sub("", template)
    choices: dict[str, list[str]] = {}
    for name, variable in members(server, "variables").items():
        if f"{{{name}}}" not in template:
            continue
        values = [variable.get("default"), *(optional(variable, "enum", list) or ())]
        if len(values) == 1 and not template.startswith(f"{{{name}}}"):
            values.append("{}")
        choices[name] = [*dict.fromkeys(map(str, values))]
    if prod(map(len, choices.values())) > _MAX_BASE_PATHS:
        message = f"this server's variables make more than {_MAX_BASE_PATHS:,} paths"
        raise fault(server, message, "Leave an `enum` out, so that the variable is any segment.")
    for chosen in product(*choices.values()):
        url = template
        for name, value in zip(choices, chosen, strict=True):
            url = url.replace(f"{{{name}}}", value)
        yield re.sub(r"\{[^{}]*\}", "{}", url)
