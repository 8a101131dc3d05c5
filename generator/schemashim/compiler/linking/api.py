"""Which messages and components of an API are adapted, and to what."""

from schemashim.contract.api_paths import is_skipped, operation_of, paired_types
from schemashim.contract.model import Mapping
from schemashim.ir.usage import travels_up

Pairs = list[tuple[str, str]]


def api_roots(mapping: Mapping, up: bool, skip: list[str]) -> tuple[Pairs, Pairs]:
    """The messages that travel in this direction, and the components, each with its counterpart."""
    pairs = paired_types(mapping.old.schema, mapping.new.schema, mapping.type_rules)
    source, target = (mapping.old, mapping.new) if up else (mapping.new, mapping.old)
    pairs = pairs if up else {new: old for old, new in pairs.items()}
    known = target.schema.api_definitions
    messages, components = [], []
    for name in source.schema.document["properties"]:
        operation = operation_of(name)
        if " " not in name:
            components += [(name, pairs[name])] if name in pairs else []
        elif operation in pairs and up == travels_up(name):
            status = name.removeprefix(operation)
            wider = (f"{pairs[operation]}{one}" for one in (f"{status[:2]}XX", " default"))
            found = pairs.get(name) or next((one for one in wider if one in known), None)
            if found and not any(is_skipped(one, skip) for one in (operation, pairs[operation])):
                messages.append((name, found))
    return messages, components
