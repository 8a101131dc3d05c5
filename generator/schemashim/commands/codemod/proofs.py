"""The checks that must pass before a file is rewritten.

No other mention of a changing name may refer to a payload, and a parser's input may have no other
use.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

import libcst as cst

from schemashim.commands.codemod.access import last_name
from schemashim.commands.codemod.flow import Escape, Flow
from schemashim.commands.codemod.route import Route
from schemashim.commands.codemod.values import LITERAL, Container, Data, Unknown, Value, is_string

Question = tuple[cst.CSTNode, str]

_OUTPUT = re.compile(r"print|write|echo|debug|info|warning|\w*(error|exception)", re.IGNORECASE)
_REFLECTION = re.compile(
    r"builtins\.(locals|globals|vars|eval|exec|__import__)|sys\.(modules|_getframe)"
    r"|importlib\.import_module|inspect\.(currentframe|stack)"
)
# The attributes of a response or a request that do not expose its body.
_METADATA = {
    ".status_code", ".status", ".ok", ".raise_for_status", ".url", ".method", ".args", ".close"
}  # fmt: skip
_WRITTEN_OUT = "this payload is written out, or is of another version; rewrite it by hand"


def unexplained_mentions(flow: Flow, route: Route) -> Iterator[Question]:
    for value, site, use in flow.escapes:
        is_shown = isinstance(site, cst.Call) and _OUTPUT.fullmatch(last_name(site))
        is_output = is_shown or isinstance(site, cst.FunctionDef)
        if isinstance(value, Unknown) and is_string(value) and use != "truth" and not is_output:
            word = getattr(value.origin, "value", "")[1:-1]
            is_adapted = any(map(flow.symbol, flow.values(getattr(site, "func", site))))
            if word != route.source.name or not (word.isdigit() or is_adapted):
                yield value.origin, "this string names what changes; rewrite it by hand"
    for node, cell in flow.expressions.items():
        if (
            isinstance(node, cst.Attribute)
            and node.attr.value in route.changing_names
            and not _is_known(flow, node.value)
        ):
            yield node, f".{node.attr.value} may be read from a payload; annotate its owner"
        if any(isinstance(one, str) and _REFLECTION.fullmatch(one) for one in cell.values):
            yield node, "this can reach a payload by name, and cannot be followed; name its fields"


def _is_known(flow: Flow, node: cst.CSTNode) -> bool:
    """Whether the analysis, or else an annotation, tells every value that a node can have."""
    bindings = flow.sources.bindings(node) if isinstance(node, cst.Name) else []
    hints = [flow.cell(flow.cell(one, last_name(node)), "(described)").values for one in bindings]
    return any(
        found and all(not isinstance(one, Unknown) or one.is_foreign for one in found)
        for found in (flow.values(node), *hints)
    )


def other_uses_of_input(flow: Flow, route: Route) -> Iterator[Question]:
    """Trace each parser's input back to its source, and report other uses of the raw payload."""
    escapes, steps = [*map(_by_root, flow.escapes)], list[Escape]()
    for site, taken_for, cell in flow.parsed:
        given = [_by_root(Escape(one, site, "whole")) for one in cell.values if one is not None]
        for data in (one for one in taken_for.values if isinstance(one, Data)):
            (steps if route.concerns(data) else escapes).extend(given)
            if route.changes(data) and any(_is_made_here(route, one.value) for one in given):
                yield site, _WRITTEN_OUT
    inputs: dict[cst.CSTNode, list[Escape]] = defaultdict(list)
    for escape in escapes:
        inputs[escape.site].append(escape)
    leads: dict[Value, set[str]] = defaultdict(set)
    for value, site, use in steps:  # The list grows.
        if use in ("address", "receiver"):
            continue
        keywords = {last_name(one.keyword) for one in getattr(site, "args", ()) if one.keyword}
        is_dict = isinstance(value, Container) and value.keys
        if is_string(value) or is_dict or keywords & route.changing_names:
            yield site, _WRITTEN_OUT
        elif isinstance(value, Unknown | str) and value != LITERAL:
            leads[value].add(use)
            steps += inputs.pop(value.origin, ()) if isinstance(value, Unknown) else ()
    addresses = {one.value for one in steps if one.use == "address"} - {LITERAL, None}
    taken = {
        one for one in steps if one.use not in ("address", "receiver") or one.value not in leads
    }
    for value, site, use in (one for one in escapes if one not in taken):
        is_fetched_again = use == "address" and value in addresses
        is_read = value in leads and not (isinstance(value, str) and use == "receiver")
        if is_fetched_again or (is_read and not _stays_clear(use, leads[value])):
            yield site, "this uses the unparsed payload, which changes; use the parser's result"


def _by_root(escape: Escape) -> Escape:
    """`flask.request.json` is one use of `flask.request`, and `flask.request.data` another."""
    parts = escape.value.split(".") if isinstance(escape.value, str) else []
    is_inner = len(parts) > 2 and escape.use not in ("receiver", "truth", "address")
    return Escape(".".join(parts[:2]), escape.site, f".{parts[2]}") if is_inner else escape


def _is_made_here(route: Route, value: Value) -> bool:
    if isinstance(value, Data):
        return not route.concerns(value)
    return value == LITERAL or not isinstance(value, Unknown | str)


def _stays_clear(use: str, leads: set[str]) -> bool:
    """Whether a use of an object, such as a response, leaves the payload in it unread."""
    if use == "len" or use.startswith("["):
        return use not in leads and all(
            one[0] == "[" or (use, one) == ("len", "each") for one in leads
        )
    return use in ("truth", "type") or use in _METADATA - leads
