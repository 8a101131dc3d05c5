"""Finds where an adapter can edit in place, since the one before it has copied those objects."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from schemashim.ir import operations as ir
from schemashim.ir.adapters import CALLING, Adapter, walk
from schemashim.runtime.paths import EACH, Steps

_MAX_PLACES = 200
_MAX_DEPTH = 20


def with_chains(adapters: list[Adapter]) -> list[Adapter]:
    edited = [_places(adapter, in_target=False) for adapter in adapters]
    arriving: dict[str, list[tuple[str, set[Steps | None]]]] = {}
    for adapter in adapters:
        copied = _places(adapter, in_target=True) - {None}
        arriving.setdefault(adapter.target, []).append((adapter.source, copied))
    return [
        replace(
            adapter,
            in_place_after=tuple(
                source
                for source, copied in arriving.get(adapter.source, ())
                if own and own <= copied and source != adapter.target
            ),
        )
        for adapter, own in zip(adapters, edited, strict=True)
    ]


def _places(adapter: Adapter, *, in_target: bool) -> set[Steps | None]:
    """The paths of the objects that the adapter copies and edits. None is an unknown path."""

    def of(operations: ir.Operations, path: Steps) -> Iterator[Steps | None]:
        match operations[:1]:
            case (ir.Call(name),) | (ir.Each(name),) if len(path) < _MAX_DEPTH:
                function = adapter.functions[name]
                if isinstance(operations[0], ir.Each):
                    path += (EACH,)
                if function.edits and function.form in ("object", "literal"):
                    yield path
                    for one in function.operations:
                        if isinstance(one, ir.Move) and not one.only_if:
                            yield from of(
                                one.operations, path + (one.target if in_target else one.source)
                            )
                        else:
                            yield from unknown((one,))
                elif function.edits:
                    yield None
                yield from unknown(operations[1:])
            case _:
                yield from unknown(operations)

    def unknown(operations: ir.Operations) -> Iterator[None]:
        calls = (one for one in walk(operations) if isinstance(one, CALLING))
        yield from (None for one in calls if adapter.functions[one.function].edits)

    root = adapter.roots.get("")
    if not (root and root.function):
        return set()
    found = [*islice(of((ir.Call(root.function),), ()), _MAX_PLACES)]
    return {*found, None} if len(found) == _MAX_PLACES else set(found)
