"""The Jinja frames of the generated files."""

from functools import cache
from typing import Any

import jinja2

from schemashim.backends.markdown import escaped
from schemashim.backends.python.syntax import docstring, literal
from schemashim.source.names import printable
from schemashim.source.settings import templates_folder


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(templates_folder()),
        undefined=jinja2.StrictUndefined,
        autoescape=jinja2.select_autoescape(["html.jinja"], default_for_string=False),
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.filters |= {"literal": literal, "docstring": docstring, "printable": printable}
    environment.filters |= {"markdown": escaped, "tuple": tuple}
    return environment


def fill(template: str, **values: Any) -> str:
    return _environment().get_template(f"{template}.jinja").render(values)
