"""A changelog as text."""

from collections.abc import Iterator
from itertools import groupby

from ..values import Object

_MAX_NAMED = 6


def heading(contract: str, entry: Object) -> str:
    remarks = [entry["status"]] if entry["status"] != "supported" else []
    remarks += [f"sunset {entry['sunset']}"] if entry["sunset"] else []
    return f"{contract} {entry['version']}" + (f" ({', '.join(remarks)})" if remarks else "")


def sentence(change: Object) -> str:
    readers = " and ".join(one for one in ("exact", "tolerant") if change[f"breaks_{one}"])
    broken = ["requests"] * change.get("breaks_requests", 0) + [f"{readers} readers"] * bool(
        readers
    )
    effect = ", and ".join(broken) or ("no client" if "breaks_requests" in change else "no reader")
    return (
        f"{change['kind']}: {change['field'] or 'the payload'} {change['detail']}. Breaks {effect}."
    )


def named(operations: list[str]) -> str:
    more = len(operations) - _MAX_NAMED
    return ", ".join(operations[:_MAX_NAMED]) + f" and {more} more" * (more > 0)


def by_type(changes: list[Object]) -> Iterator[tuple[str, list[Object]]]:
    """In an API, the changes of each operation or component, with a title that names its users."""
    for name, grouped in groupby(changes, lambda change: change.get("type", "")):
        own, uses = list(grouped), []
        for direction in ("requests", "responses") if name and " " not in name else ():
            operations = list(dict.fromkeys(one for change in own for one in change[direction]))
            uses += [f"in the {direction} of {named(operations)}"] * bool(operations)
        yield ", ".join([name, "; and ".join(uses)]).strip(", "), own


def changelog_text(contract: str, entries: list[Object]) -> str:
    """The newest version first."""
    lines = []
    for entry in reversed(entries):
        lines.append(heading(contract, entry))
        for title, changes in by_type(entry["changes"]):
            lines += [f"  {title}:"] * bool(title)
            lines += [f"{'    ' if title else '  '}{sentence(change)}" for change in changes]
    return "\n".join(lines)
