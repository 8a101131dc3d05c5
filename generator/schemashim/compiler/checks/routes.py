"""Between two versions there may be only one shortest way."""

from schemashim.contract.model import Contract
from schemashim.runtime.routes import shortest_routes
from schemashim.source.findings import Findings


def check_routes(contract: Contract, findings: Findings) -> None:
    edges = contract.edges
    positions = {frozenset((one.old.name, one.new.name)): one.position for one in contract.mappings}
    reported = set()
    for start in contract.versions:
        for end, routes in shortest_routes(edges, start).items():
            # A fork that has met again further back is that earlier pair's fault.
            if (
                len(routes) < 2
                or set(routes[0][1:-1]) & set(routes[1][1:-1])
                or (end, start) in reported
            ):
                continue
            reported.add((start, end))
            chains = ", and ".join(" to ".join(route) for route in routes)
            findings.add(
                positions[frozenset((routes[1][-2], end))],
                "ambiguous_route",
                f"two equally short chains lead from version {start} to {end}: {chains}",
                "Remove one of the mappings, or declare one directly between these versions.",
            )
