"""What `diff` says of one change, and the id by which a contract accepts it."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any, Literal

from schemashim.commands.diff.changes import Break
from schemashim.runtime.values import ABSENT
from schemashim.source.findings import Position

Letter = Literal["safe", "breaks", "unknown"]
_UNSETTLED = "Neither a payload that shows this nor a proof against it was found."


@dataclass(frozen=True)
class Verdict:
    contract: str
    consumer: str
    """Both are empty where two files are compared."""
    verdict: Letter
    reason: str
    counterexample: Any = ABSENT
    """A payload that may be sent, and is rejected."""
    example: Any = ABSENT
    """Where nothing is rejected, a payload of the old schema that has lost its meaning."""
    mend: str | None = None
    id: str | None = None
    operations: tuple[str, ...] = ()
    """The messages of an API that the change reaches."""
    accepted: str | None = None
    """The contract's reason to let it pass."""
    position: Position | None = None
    """Where the change is written: in the new file, or in the old one for what is gone."""

    @property
    def payload(self) -> Any:
        return self.example if self.counterexample is ABSENT else self.counterexample

    @property
    def fails(self) -> bool:
        return self.verdict != "safe" and self.accepted is None


@dataclass(frozen=True)
class Subject:
    """Whom the verdicts are for."""

    contract: str = ""
    consumer: str = ""
    version: str = ""
    mend: str | None = None

    def safe(self, reason: str) -> Verdict:
        return Verdict(self.contract, self.consumer, "safe", reason)

    def unsafe(
        self, letter: Letter, kind: str, reason: str, detail: Any = None, **rest: Any
    ) -> Verdict:
        """The id covers `detail`, or else the reason: all that tells this break from another."""
        facts = [self.contract, self.consumer, self.version, reason if detail is None else detail]
        digest = hashlib.sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()
        fields: dict[str, Any] = {"id": f"{kind}-{digest[:12]}", "mend": self.mend} | rest
        return Verdict(self.contract, self.consumer, letter, reason, **fields)

    def of_change(self, found: Break, reason: str, payload: Any, **rest: Any) -> Verdict:
        evidence = "example" if found.is_silent else "counterexample"
        return self.unsafe(
            "breaks" if found.is_shown else "unknown",
            found.kind,
            reason if found.is_shown or found.kind == "keyword" else f"{reason} {_UNSETTLED}",
            [str(found.place), *found.place.branches, found.detail, found.what],
            **{evidence: payload, "position": found.change.position} | rest,
        )
