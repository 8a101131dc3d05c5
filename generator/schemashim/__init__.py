"""Typed adapters, strict parsers and contract tests from versioned JSON Schemas."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from schemashim.runtime.values import ABSENT as ABSENT
else:

    def __getattr__(name):
        # Imported on demand, since `schemashim --help` has no use for pydantic.
        if name != "ABSENT":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from schemashim.runtime.values import ABSENT

        return ABSENT
