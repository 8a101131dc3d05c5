"""The results of a build's slow steps, which the next build reuses where their inputs are equal."""

import hashlib
import marshal
from collections.abc import Callable, Mapping
from typing import Any

import jiter


class Memo:
    """Inputs and results are JSON, so nothing in a cache can run as code."""

    def __init__(self, earlier: Mapping[str, bytes] | None = None) -> None:
        self._earlier = earlier or {}
        self.results: dict[str, bytes] = {}
        """Those that this build has used, by the digest of their inputs."""

    def call(self, step: Callable[..., Any], *inputs: Any) -> Any:
        """`step(*inputs)`, as JSON reads it back. It reads nothing else, and edits nothing."""
        return self.recall([step.__module__, step.__qualname__, *inputs], lambda: step(*inputs))

    def recall(self, inputs: list[Any], compute: Callable[[], Any]) -> Any:
        """As `call`, for a step that reads objects. `inputs` must describe all that it reads."""
        # From format 3 on, equal values give other bytes if their parts are shared otherwise.
        key = hashlib.sha256(marshal.dumps(inputs, 2)).hexdigest()
        known = self.results.get(key) or self._earlier.get(key)
        self.results[key] = known or jiter.to_json(compute())
        return jiter.from_json(self.results[key])
