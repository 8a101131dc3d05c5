"""A changelog as text."""

from schemashim.core.values import Object


def heading(contract: str, entry: Object) -> str:
    remarks = [entry["status"]] if entry["status"] != "supported" else []
    remarks += [f"sunset {entry['sunset']}"] if entry["sunset"] else []
    return f"{contract} {entry['version']}" + (f" ({', '.join(remarks)})" if remarks else "")


def sentence(change: Object) -> str:
    broken = [reader for reader in ("exact", "tolerant") if change[f"breaks_{reader}"]]
    effect = f"Breaks {' and '.join(broken)} readers." if broken else "Breaks no reader."
    return f"{change['kind']}: {change['field'] or 'the payload'} {change['detail']}. {effect}"


def changelog_text(contract: str, entries: list[Object]) -> str:
    """The newest version first."""
    blocks = (
        "\n".join(
            [heading(contract, entry), *(f"  {sentence(change)}" for change in entry["changes"])]
        )
        for entry in reversed(entries)
    )
    return "\n".join(blocks)
