"""Path templates, as OpenAPI, Starlette, Flask and Django write them."""

import re

_PARAMETER = re.compile(r"\{[^{}:]*(?::(\w+))?\}|<(?:([^<>:]+):)?\w+>|\*")
_OTHER_SYNTAX = re.compile(r"[{}<>?^\\\[]|/:|\*\*|/\.\*|\$$")
_CONVERTERS = {"path": "(?s:.*)", "int": r"\d+"}


def path_pattern(template: str) -> str:
    """A regular expression for the paths that fit, with or without a slash at the end."""
    if _OTHER_SYNTAX.search(
        _PARAMETER.sub(lambda found: "*" if found[0] == "*" else "x", template)
    ):
        raise ValueError(
            f"the path {template!r} is not a template such as /users/{{id}}, /users/<int:id> "
            "or /files/{rest:path}"
        )
    template, pattern, end = template.strip("/"), "", 0
    for found in _PARAMETER.finditer(template):
        pattern += re.escape(template[end : found.start()])
        pattern += _CONVERTERS.get(found[1] or found[2], "[^/]+")
        end = found.end()
    return f"/{pattern}{re.escape(template[end:])}/?"
