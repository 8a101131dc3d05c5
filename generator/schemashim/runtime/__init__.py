"""The code that generated packages run on. It needs only pydantic, jsonschema-rs and jiter."""

from .requirements import require_libraries

require_libraries()
