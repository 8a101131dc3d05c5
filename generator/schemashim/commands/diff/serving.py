"""Edits after which a consumer may no longer be served the version that it reads."""

from itertools import takewhile

from schemashim.commands.diff.verdicts import Verdict
from schemashim.contract.model import Consumer, Contract
from schemashim.core.routes import shortest_routes


def doubt_about_serving(consumer: Consumer, before: Contract, now: Contract) -> Verdict | None:
    """Never `breaks`: no contract says what its producer writes, or which callers ask."""
    if not (before.serves and now.serves) or consumer.reads.retired:
        return None
    name = consumer.reads.name
    if _default(before) == name != _default(now):
        reason = f"Unless it asks for version {name}, it now gets version {_default(now)}."
        mend = f"Keep `default_version: {name}`, and move this consumer in an earlier change."
        return Verdict(now.name, consumer.name, "unknown", reason, mend=mend)
    for source in takewhile(lambda newer: newer != name, reversed(_live(now))):
        if _leads(before, source, name) and not _leads(now, source, name):
            reason = f"A producer that writes version {source} can no longer serve version {name}."
            mend = "Keep the mappings between them until this consumer has moved."
            return Verdict(now.name, consumer.name, "unknown", reason, mend=mend)
    return None


def _live(contract: Contract) -> list[str]:
    return [name for name, version in contract.versions.items() if not version.retired]


def _default(contract: Contract) -> str | None:
    return contract.default_version or next(iter(_live(contract)), None)


def _leads(contract: Contract, source: str, target: str) -> bool:
    return target in shortest_routes(contract.edges, source)
