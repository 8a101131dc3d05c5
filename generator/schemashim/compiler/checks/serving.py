"""What would keep a producer from serving its callers."""

from schemashim.contract.model import Contract
from schemashim.contract.variables import Param
from schemashim.runtime.routes import shortest_routes
from schemashim.source.findings import Findings

_OWN_ARGUMENTS = {
    "http": ("paths", "methods", "request_bodies", "max_request_bytes"),
    "kubernetes": (),
    "mcp": ("function", "name", "arguments"),
    "webmcp": (),
}
_OF_COMMANDS = ("produce",)


def check_serving(contract: Contract, findings: Findings) -> None:
    _check_default(contract, findings)
    rules = [rule for mapping in contract.mappings for rule in mapping.rules]
    for integration in contract.integrations:
        for name in _OWN_ARGUMENTS.get(integration, _OF_COMMANDS):
            for rule in (rule for rule in rules if Param(name) in rule.constants):
                message = f"the {integration} integration has an argument {name} of its own"
                findings.add(rule.position, "invalid_spec", message, "Rename the parameter.")


def _check_default(contract: Contract, findings: Findings) -> None:
    default = contract.versions.get(contract.default_version or "")
    if default is None or any(mapping.refused_paths for mapping in contract.mappings):
        return
    newest = contract.version_names[-1]
    ends = (default.name, newest) if contract.role == "request" else (newest, default.name)
    if ends[1] not in shortest_routes(contract.edges, ends[0]):
        message = f"no mappings lead from version {newest} to the default, {default.name}"
        if contract.role == "request":
            message = f"no mappings lead from the default, {default.name}, to version {newest}"
        mend = f"Until some do, a producer of {newest} fails each caller that asks for no version."
        findings.add(default.position, "warning", message, mend)
