"""Where an operation is: the path of its server together with its own."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

from schemashim.commands.diff.http.keywords import Terms, children, unread
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.openapi import Api, Operation
from schemashim.schema.reading import elements, references
from schemashim.schema.resources import Location

_VARIABLE = re.compile(r"\{([^}]*)\}")
_ORIGIN = re.compile(r"([a-z]+)://([^/]*)")


def counterparts(old: Api, new: Api) -> dict[str, Operation]:
    """The new operation that each old one's calls reach, or else the one that has its path."""
    by_address = {address: one for one in new.operations.values() for address in _addresses(one)}
    by_route = {_route(one): one for one in new.operations.values()}
    found = {}
    for name, before in old.operations.items():
        namesake = new.operations.get(name) or by_route.get(_route(before))
        reached = [by_address[one] for one in _addresses(before) if one in by_address]
        if reached and not (namesake and {*_addresses(namesake)} & {*_addresses(before)}):
            found[name] = reached[0]
        elif namesake:
            found[name] = namesake
    return found


def _route(operation: Operation, base: str = "") -> tuple[str, str]:
    """A client does not see what a path's variables are called."""
    if operation.path is None:
        return operation.method, operation.name
    path = base if base and operation.path == "/" else base + operation.path
    return operation.method, _VARIABLE.sub("{}", path)


def _addresses(operation: Operation) -> list[tuple[str, str]]:
    return [_route(operation, base) for base in operation.base_paths]


def old_names(before: Operation, now: Operation) -> dict[str, str]:
    """Of the path's variables, by their new names. The first ones may have moved to the server."""
    new, old = (reversed(_VARIABLE.findall(one.path or "")) for one in (now, before))
    return dict(zip(new, old, strict=False))


def is_past_sunset(operation: Operation) -> bool:
    try:
        sunset = datetime.fromisoformat(str(operation.location.get("x-sunset")))
    except ValueError:
        return False
    return sunset.replace(tzinfo=sunset.tzinfo or UTC) <= datetime.now(UTC)


def address_verdicts(
    subject: Subject, old: Api, new: Api, before: Operation, now: Operation
) -> Iterator[Verdict]:
    """What holds for the whole API is worded alike for each operation, and so is told once."""
    if before.path is None:
        return
    owner = _server_owner(new, now)
    at = next((owner / key for key in ("servers", "basePath") if owner.get(key)), owner)
    for base in before.base_paths:
        if _route(before, base) not in _addresses(now):
            is_general = base in old.base_paths and base not in new.base_paths
            reason = f"{'The API' if is_general else before.name} is no longer at {base or '/'}."
            yield subject.unsafe("breaks", "server", reason, position=at.position)
    offered = _origins(new, now)
    for scheme, host in sorted(_origins(old, before) - offered):
        if host in {other for _, other in offered}:
            reason = f"{host or 'The API'} is no longer reached by {scheme}."
            yield subject.unsafe("unknown", "server", reason, position=at.position)
    names = old_names(before, now)
    if any(name != was and name in names.values() for name, was in names.items()):
        reason = f"{before.name} has its variables in another order: {now.path}."
        yield subject.unsafe("breaks", "path", reason, position=now.path_item.position)


def server_terms(api: Api, owner: Location) -> Terms:
    found: Terms = {}
    for server in elements(owner, "servers"):
        found |= unread(api, "server", server)
        for variable in children(server, "variables").values():
            found |= unread(api, "variable", variable)
    return {f"servers.{key}": one for key, one in found.items()}


def _server_owner(api: Api, operation: Operation) -> Location:
    owners = [operation.location, *references(api.library, operation.path_item)]
    return next((one for one in owners if one.get("servers")), api.root)


def _origins(api: Api, operation: Operation) -> set[tuple[str, str]]:
    """Each scheme and host."""
    urls = (str(one.get("url")) for one in elements(_server_owner(api, operation), "servers"))
    found = {(match[1], match[2]) for url in urls if (match := _ORIGIN.match(url.lower()))}
    schemes = operation.location.get("schemes") or api.root.get("schemes")
    if isinstance(schemes, list):
        found |= {(str(scheme), str(api.root.get("host") or "")) for scheme in schemes}
    return found
