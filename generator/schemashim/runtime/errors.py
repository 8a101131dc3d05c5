"""The errors that parsers and adapters raise. No message holds a value from the payload."""

from typing import Any, ClassVar


class ContractError(ValueError):
    """A payload that the contract does not allow, or that cannot be converted."""

    code: ClassVar[str] = "contract_error"

    def __init__(self, detail: str, path: str = "") -> None:
        super().__init__(detail)
        self.detail = detail
        self.path = path
        """The place in the payload, such as `data.stations.3.name`; empty for the whole."""

    def __str__(self) -> str:
        return f"{self.path}: {self.detail}" if self.path else self.detail

    def nest_under(self, parent: str) -> None:
        """Put a parent's path in front of the error's path, as the error propagates."""
        self.path = ".".join(filter(None, (parent, self.path)))


class InvalidJson(ContractError):
    """Not JSON, or past the limits of size and depth."""

    code = "invalid_json"


class ContractMismatch(ContractError):
    """Not valid under the version that was to be read."""

    code = "contract_mismatch"


class UnsupportedVersion(ContractError):
    """An unknown, missing or retired version, or no declared way to the target."""

    code = "unsupported_version"


class Unrepresentable(ContractError):
    """Valid, but the target version cannot hold it."""

    code = "unrepresentable"

    def __init__(
        self, detail: str, path: str = "", *, final: bool = False, is_defect: bool = False
    ) -> None:
        super().__init__(detail, path)
        self.final = final or is_defect
        """Whether the contract asks for this rejection. Only a rule's `unfit: omit` catches it."""
        self.is_defect = is_defect
        """Whether a hook has crashed. Nothing may catch such an error."""


class ConflictingFields(ContractError):
    """Two fields that must agree differ."""

    code = "conflicting_fields"


class VersionChanged(ContractError):
    """A `Reader` saw the version change between responses."""

    code = "version_changed"


class MissingParameter(Unrepresentable, TypeError):
    """The route for this payload needs a keyword argument that the call did not give."""


class NotOnePayload(Unrepresentable):
    """The payload becomes several, or none. `adapt_all` catches this, and returns them."""

    def __init__(self, detail: str, path: str = "", payloads: list[Any] | None = None) -> None:
        super().__init__(detail, path, final=True)
        self.payloads = payloads or []


class ToolError(ContractError):
    """The producer answered `ok: false`."""

    code = "tool_error"

    def __init__(self, detail: str, path: str = "", error: object = None) -> None:
        super().__init__(detail, path)
        self.error = error
        """The envelope's `error`, as the producer sent it."""
