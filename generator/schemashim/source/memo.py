"""The results of a build's slow steps, which the next build reuses where their inputs are equal."""

import hashlib
import json
from collections.abc import Callable, Mapping
from typing import Any


class Memo:
    """Results are JSON, so nothing in a cache can run as code."""

    def __init__(self, earlier: Mapping[str, bytes] | None = None) -> None:
        self._earlier = earlier or {}
        self.results: dict[str, bytes] = {}
        """Those that this build has used, by the digest of their inputs."""

    def call(self, step: Callable[..., Any], *inputs: Any) -> Any:
        """`step(*inputs)`, as JSON reads it back. The `repr` of the inputs must say all of them."""
        question = step.__module__, step.__qualname__, inputs
        key = hashlib.sha256(repr(question).encode()).hexdigest()
        known = self.results.get(key) or self._earlier.get(key)
        self.results[key] = known or json.dumps(step(*inputs), separators=(",", ":")).encode()
        return json.loads(self.results[key])
