"""Checks a call of `adapt` before any record is read."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from schemashim.commands.archive.converting import Job
from schemashim.output.importing import GeneratedPackage, is_stale
from schemashim.output.workers import process_pool
from schemashim.runtime.decoding import decode
from schemashim.runtime.errors import InvalidJson
from schemashim.runtime.validation import resolve
from schemashim.runtime.values import Object
from schemashim.source.findings import SchemashimError, WrongCall, suggest
from schemashim.source.layout import named_folder
from schemashim.source.settings import Settings

if TYPE_CHECKING:
    from schemashim.runtime.contract import Contract


def prepare_job(
    settings: Settings,
    name: str,
    to: str,
    source: str | None,
    params: list[str],
    into: Path | None,
    rejects: Path | None,
    type_name: str | None = None,
) -> Job:
    folder = named_folder(settings.specs, name)
    # Check in another process, so that the generator's libraries do not stay in this one's memory.
    with process_pool(1) as pool:
        if pool.submit(is_stale, settings, folder).result():
            raise SchemashimError(f"{settings.out} is stale. Run `schemashim generate` first.")
    package = GeneratedPackage(settings.out.resolve(), settings.specs)
    contract = package.contract(name)
    for version in filter(None, (to, source)):
        if version not in contract.supported:
            raise WrongCall(
                f"{name} serves no version {version}. {suggest(version, contract.supported)}"
            )
    if source is None and not contract.version_fields:
        raise WrongCall(f"{name} payloads carry no version, so give it with --from.")
    if hasattr(contract, "openapi"):
        contract = _of_type(contract, type_name, str(source), to)
    elif type_name:
        raise WrongCall(f"{name} is no API, so its payloads have one type. Leave out --type.")
    values = dict(map(_param, params))
    known = sorted(contract.params)
    if unknown := sorted(values.keys() - set(known)):
        raise WrongCall(f"{name} has no parameter {unknown[0]}. {suggest(unknown[0], known)}")
    into_gzip, rejects_gzip = (bool(path and path.suffix == ".gz") for path in (into, rejects))
    readable = [source] if source else contract.supported
    schemas = [contract.versions[version].schema for version in readable]
    return Job(
        package,
        name,
        to,
        source,
        values,
        keeps_rejects=rejects is not None,
        compresses=(into_gzip, rejects_gzip),
        splits_arrays=not any(_may_be_array(schema, schema) for schema in schemas),
        type_name=type_name,
    )


def _of_type(api: "Contract", name: str | None, source: str, to: str) -> "Contract":
    known = api.versions[source].schema["properties"]
    if name is None:
        raise WrongCall(f"{api.name} is an API, so name the payloads' component with --type.")
    if name not in known:
        raise WrongCall(f"{api.name} {source} has no type {name}. {suggest(name, known)}")
    contract = api.of_type(name, source)
    if to not in contract.versions:
        raise WrongCall(f"No mappings take {name} from version {source} to {to}.")
    return contract


def _may_be_array(node: Any, document: Object) -> bool:
    """Whether a payload may be an array. A schema with only `properties` counts as an object."""
    if not isinstance(node, dict):
        return bool(node)
    if "array" not in node.get("type", "array"):
        return False
    if "properties" in node and node.keys().isdisjoint({"type", "items", "prefixItems"}):
        return False
    referred = [resolve(document, node["$ref"])] if "$ref" in node else []
    groups = [[part] for part in (*referred, *node.get("allOf", ()))]
    groups += [node[keyword] for keyword in ("anyOf", "oneOf") if keyword in node]
    return all(any(_may_be_array(member, document) for member in group) for group in groups)


def _param(text: str) -> tuple[str, Any]:
    name, equals, value = text.partition("=")
    if not equals:
        raise WrongCall(f"Expected --param NAME=VALUE, and got {text}.")
    try:
        return name, decode(value, "decimal")
    except InvalidJson:
        return name, value
