"""A changelog as text."""

from collections.abc import Iterator
from itertools import groupby

from ..message_names import is_message
from ..values import Object

_MAX_NAMED = 6


def heading(contract: str, entry: Object) -> str:
    remarks = [entry["status"]] if entry["status"] != "supported" else []
    remarks += [f"sunset {entry['sunset']}"] if entry["sunset"] else []
    return f"{contract} {entry['version']}" + (f" ({', '.join(remarks)})" if remarks else "")


def sentence(change: Object) -> str:
    readers = " and ".join(one for one in ("exact", "tolerant") if change[f"breaks_{one}"])
    broken = ["requests"] if change.get("breaks_requests") else []
    if readers:
        broken.append(f"{readers} readers")
    effect = ", and ".join(broken) or ("no client" if "breaks_requests" in change else "no reader")
    return (
        f"{change['kind']}: {change['field'] or 'the payload'} {change['detail']}. Breaks {effect}."
    )


def named(operations: list[str]) -> str:
    more = len(operations) - _MAX_NAMED
    shown = ", ".join(operations[:_MAX_NAMED])
    return f"{shown} and {more} more" if more > 0 else shown


def by_type(changes: list[Object]) -> Iterator[tuple[str, list[Object]]]:
    """Group an API's changes by type. A component's title names the operations that use it."""
    for name, grouped in groupby(changes, lambda change: change.get("type", "")):
        own, uses = list(grouped), []
        for direction in ("requests", "responses") if name and not is_message(name) else ():
            operations = list(dict.fromkeys(one for change in own for one in change[direction]))
            if operations:
                uses.append(f"in the {direction} of {named(operations)}")
        yield ", ".join([name, "; and ".join(uses)]).strip(", "), own


def changelog_text(contract: str, entries: list[Object]) -> str:
    """Format a changelog, with the newest version first."""
    lines = []
    for entry in reversed(entries):
        lines.append(heading(contract, entry))
        for title, changes in by_type(entry["changes"]):
            if title:
                lines.append(f"  {title}:")
            lines += [f"{'    ' if title else '  '}{sentence(change)}" for change in changes]
    return "\n".join(lines)
