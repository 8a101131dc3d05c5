"""A document without operations, whose components other documents may use in either direction."""

from collections.abc import Iterator

from schemashim.commands.diff.changes import changes
from schemashim.commands.diff.http.keywords import Terms, children, differences, is_prose, term
from schemashim.commands.diff.http.messages import component_names
from schemashim.commands.diff.structure import Sides
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.openapi import Api

_SWAGGER_SECTIONS = ("parameters", "responses", "securityDefinitions")


def component_verdicts(subject: Subject, old: Api, new: Api) -> Iterator[Verdict]:
    for name, key in old.types.items():
        if name not in new.types:
            position = old.schema.origins[key].position
            yield subject.unsafe("breaks", "component", f"{name} is removed.", position=position)
    kept = [name for name in old.types if name in new.types]
    for sender, reader in ((new, old), (old, new)):
        sides = Sides(sender.schema, reader.schema, sender is old, names=component_names(old))
        roots = {
            name: (
                sender.schema.shape((f"/$defs/{sender.types[name]}",)),
                reader.schema.shape((f"/$defs/{reader.types[name]}",)),
            )
            for name in kept
        }
        for change in changes(sides, roots):
            yield subject.of_change(change, f"{change.place} {change.what}.", change.payload)
    before = _other_components(old)
    now = {key: one for key, one in _other_components(new).items() if key in before}
    yield from differences(subject, "The components", before, now)


def _other_components(api: Api) -> Terms:
    sections = [(api.root, section) for section in _SWAGGER_SECTIONS]
    for section in children(api.root, "components"):
        if section != "schemas" and not is_prose(section):
            sections.append((api.root / "components", section))
    return {
        f"{section}.{name}": term(api, at)
        for owner, section in sections
        for name, at in children(owner, section).items()
    }
