"""The results of a build's slow steps, which the next build reuses where their inputs are equal."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any


class Memo:
    """Inputs and results are JSON, so nothing in a cache can run as code."""

    def __init__(self, earlier: Mapping[str, bytes] | None = None) -> None:
        self._earlier = earlier or {}
        self._inputs: dict[int, tuple[str, Any]] = {}
        """By identity, since one large document goes into several steps. Each is kept alive."""
        self.results: dict[str, bytes] = {}
        """Those that this build has used, by the digest of their inputs."""

    def call(self, step: Callable[..., Any], *inputs: Any) -> Any:
        """`step(*inputs)`, as JSON reads it back. It reads nothing else, and edits nothing."""
        key = _digest((step.__module__, step.__qualname__, *map(self._input_digest, inputs)))
        known = self.results.get(key) or self._earlier.get(key)
        self.results[key] = known or json.dumps(step(*inputs), separators=(",", ":")).encode()
        return json.loads(self.results[key])

    def _input_digest(self, value: Any) -> str:
        if id(value) not in self._inputs:
            self._inputs[id(value)] = _digest(value), value
        return self._inputs[id(value)][0]


def _digest(value: Any) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
