"""The statements for the operations on the fields of one object."""

from collections.abc import Iterator

from schemashim.backends.python.scope import Scope
from schemashim.backends.python.syntax import Code, literal, under
from schemashim.backends.python.values import ValueWriter
from schemashim.backends.slots import Slot, laid_out
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Function
from schemashim.ir.field_map import BOX
from schemashim.runtime import descent, fields, hooks
from schemashim.runtime.paths import join, lookup

_MAX_KEYS_TESTED = 2


def subscripts(start: str, path: ir.Keys) -> str:
    return start + "".join(f"[{key!r}]" for key in path)


def as_literal(scope: Scope, function: Function, source: str) -> str:
    """The expression for a function whose form is `literal`."""
    values = ValueWriter(scope, function)

    def moved(move: ir.Move) -> Code:
        slot = Slot(subscripts(source, move.source), move.at)
        return Code(values.expression(move.operations[0], slot) if move.operations else slot.code)

    return literal(laid_out(function.operations, moved, scope.value))


def _takes_only_leaves(operation: ir.Operation, parents: set[ir.Keys]) -> bool:
    if isinstance(operation, ir.Move):
        return operation.stays is None and operation.source not in parents
    return isinstance(operation, ir.Hook) and parents.isdisjoint(operation.sources)


def _is_one_call(move: ir.Move) -> bool:
    """Whether its value can be converted on the way, by an expression that reads it once."""
    match move.operations:
        case (ir.Convert(skips_null=False),):
            return not move.omits
    return False


class ObjectWriter:
    def __init__(self, scope: Scope, function: Function) -> None:
        self._scope = scope
        self._function = function
        self._values = ValueWriter(scope, function)
        self._new = scope.new
        self._in_place = Code("False" if function.keeps_source else scope.in_place)
        self._old = literal({BOX: Code(scope.old)}) if function.form == "box" else scope.old
        self._objects = {
            one.path for one in function.operations if isinstance(one, ir.Own) and one.is_object
        }
        self._present: set[ir.Keys] = set()
        """The parents that are surely there, at the statement that is being written."""
        self._discarded = [
            one.path for one in function.operations if isinstance(one, ir.Own) and one.is_discarded
        ]

    def statements(self) -> list[str]:
        lines: list[str] = []
        for operation in self._function.operations:
            lines += self._statements(operation)
            if isinstance(operation, ir.Own):
                self._present |= {operation.path} if operation.always else set()
            elif not _takes_only_leaves(operation, self._present):
                self._present.clear()
        return lines

    def _local(self, name: str) -> str:
        return self._scope.local(name)

    def _edit(self, function: object, *arguments: object, **options: object) -> str:
        return self._scope.call(function, Code(self._new), *arguments, **options).text

    def _has(self, path: ir.Keys) -> str:
        if path[:-1] in self._present:
            return f"{path[-1]!r} in {self._slot(path[:-1])}"
        if len(path) == 1 or path[:-1] in self._objects:
            return f"{path[-1]!r} in {self._new}" + "".join(
                f".get({key!r}, {{}})" for key in path[:-1]
            )
        return f"{self._edit(lookup, join(path))} is not {self._scope.absent}"

    def _slot(self, path: ir.Keys) -> str:
        return subscripts(self._new, path)

    def _taken(self, path: ir.Keys, *otherwise: str) -> str:
        if path[:-1] in self._discarded:
            return self._slot(path)
        return f"{self._slot(path[:-1])}.pop({', '.join([repr(path[-1]), *otherwise])})"

    def _statements(self, operation: ir.Operation) -> Iterator[str]:
        scope, new = self._scope, self._new
        match operation:
            case ir.Move():
                yield from self._move(operation)
            case ir.Own(path) | ir.Drop(path) | ir.Dissolve(path) if path[
                :1
            ] in self._discarded and (len(path) > 1 or isinstance(operation, ir.Own)):
                pass
            case ir.Own(path, always, is_object):
                copy = f"{self._slot(path)} = dict({self._slot(path)})"
                found = (
                    f"{new}.get({path[0]!r})" if len(path) == 1 else self._edit(lookup, join(path))
                )
                yield (
                    copy
                    if always
                    else under(
                        self._has(path) if is_object else f"isinstance({found}, dict)", [copy]
                    )
                )
            case ir.Hook():
                yield from self._hook(operation)
            case ir.Put(via, target, always, parents):
                write = self._write(target, self._local(via), parents)
                yield (
                    write if always else under(f"{self._local(via)} is not {scope.absent}", [write])
                )
            case ir.Fill():
                yield self._fill(operation)
            case ir.Drop(path) | ir.Dissolve(path, "none"):
                yield (
                    self._taken(path, "None")
                    if len(path) == 1
                    else under(self._has(path), [f"del {self._slot(path)}"])
                )
            case ir.Dissolve(path, leftovers, or_null):
                yield self._edit(
                    fields.dissolve,
                    join(path),
                    leftovers,
                    at=Code(repr(operation.at)),
                    or_null=or_null,
                )
            case ir.Forbid(path, only_if):
                forbid = self._edit(fields.forbid, path)
                yield (
                    under(self._values.holds(only_if, new, Slot(new, path)), [forbid])
                    if only_if
                    else forbid
                )
            case ir.Require(path):
                require = self._edit(
                    fields.require, join(path), at=Code(repr(operation.at)), final=operation.final
                )
                yield under(f"{path[0]!r} not in {new}", [require]) if len(path) == 1 else require
            case ir.Check(path=tuple() as path):
                yield under(
                    self._has(path),
                    [self._values.check(operation, Slot(self._slot(path), operation.at))],
                )
            case ir.Check():
                yield self._values.check(operation, Slot(new))
            case ir.KeepNull(source, target):
                yield scope.call(
                    fields.keep_null, Code(self._old), Code(new), join(source), join(target)
                ).text
            case _:
                yield self._for_undeclared_keys(operation)

    def _move(self, move: ir.Move) -> Iterator[str]:
        scope, source = self._scope, move.source
        slot = Slot(self._slot(source), move.at, f"del {self._slot(source)}")
        adapting = self._values.statements(move.operations, slot)
        tests = [] if move.always else [self._has(source)]
        tests += [self._values.holds(move.only_if, self._old, slot)] if move.only_if else []
        tests += [f"{slot.code} is not None"] * move.skips_null
        via = move.via and self._local(move.via)
        moving: list[str] = []
        if via and len(source) == 1 and not (move.only_if or move.skips_null):
            is_sure = move.always and not move.omits
            yield from [under(" and ".join(tests), adapting)] if tests and adapting else adapting
            yield f"{via} = {self._taken(source, *[] if is_sure else [scope.absent])}"
            return
        if via or source != move.target:
            taken = self._taken(source)
            if _is_one_call(move):
                adapting = []
                taken = self._values.expression(move.operations[0], Slot(taken, move.at))
            moving = [f"{via} = {taken}" if via else self._write(move.target, taken, "new")]
        if move.stays is not None:
            emptied: list[str] = []
            for depth in range(move.stays + 1, len(source)):
                parent = self._slot(source[:depth])
                emptied = [under(f"not {parent}", [f"del {parent}", *emptied])]
            moving += emptied
        if via and (tests or move.omits):
            yield f"{via}: Any = {scope.absent}"
        body = adapting + ([under(self._has(source), moving)] if move.omits and moving else moving)
        yield from [under(" and ".join(tests), body)] if tests else body

    def _write(self, path: ir.Keys, value: str, parents: str) -> str:
        *above, key = path
        if not above or parents == "new":
            parents = "".join(f".setdefault({one!r}, {{}})" for one in above)
            return f"{self._new}{parents}[{key!r}] = {value}"
        if parents == "objects" and len(above) == 1:
            parent = f"{self._new}.get({above[0]!r}, {{}})"
            return f"{self._slot(path[:1])} = {{**{parent}, {key!r}: {value}}}"
        return f"{self._edit(fields.parent_of, join(path))}[{key!r}] = {value}"

    def _hook(self, hook: ir.Hook) -> Iterator[str]:
        scope = self._scope
        taken = (
            self._taken(path, scope.absent)
            if len(path) == 1
            else f"{self._taken(path)} if {self._has(path)} else {scope.absent}"
            for path in hook.sources
        )
        names, count = [*map(self._local, hook.via)], len(hook.via) if hook.gives_tuple else None
        result = scope.call(
            hooks.call_hook,
            Code(f"hooks.{hook.convert.function}"),
            *map(Code, taken),
            results=count,
            at=hook.at,
        )
        yield f"{f'[{names[0]}]' if count == 1 else ', '.join(names)} = {result.text}"

    def _fill(self, fill: ir.Fill) -> str:
        scope, path = self._scope, fill.path
        if isinstance(fill.value, ir.Computed):
            arguments = Code(f"hooks.{fill.value.hook}"), Code(scope.old), Code(scope.path)
            computed = scope.call(hooks.call_default, *arguments).text
            return self._edit(fields.fill_with, join(path), Code(f"lambda: {computed}"))
        value = scope.value(fill.value)
        if fill.where != "absent":
            write = self._write(path, value.text, "any")
            return write if fill.where == "always" else under(self._has(path), [write])
        if len(path) == 1 and isinstance(fill.value, str | int | float | list | dict | None):
            return f"{self._new}.setdefault({path[0]!r}, {value.text})"
        return self._edit(fields.fill, join(path), value)

    def _for_undeclared_keys(self, operation: ir.Operation) -> str:
        scope, new, stem = self._scope, self._new, self._function.name
        match operation:
            case ir.SetAside(paths, via) if all(len(path) == 1 for path in paths):
                taken = self._edit(fields.set_aside, tuple(key for key, *_ in paths))
                # Where the object is one of many, a test in place is worth the call that it saves.
                test = " or ".join(map(self._has, paths))
                return f"{self._local(via)} = {taken}" + f" if {test} else None" * (
                    len(paths) <= _MAX_KEYS_TESTED
                )
            case ir.SetAside(paths, via):
                taken = self._edit(fields.set_aside_within, [*map(join, paths)])
                return f"{self._local(via)} = {taken}"
            case ir.Settle(via, policy):
                settle = self._edit(
                    fields.settle, Code(self._local(via)), *[policy] * (policy != "reject")
                )
                return under(self._local(via), [settle])
            case ir.EachEntry(name, declared, patterns):
                function = scope.adapter.functions[name]
                matching = {"anyOf": [{"pattern": pattern} for pattern in patterns]}
                entries = scope.call(
                    descent.each_entry,
                    scope.bound(function),
                    Code(new),
                    self._in_place,
                    declared=declared and scope.keys(f"{stem} keys", declared),
                    only=patterns
                    and Code(f"{scope.constraint(f'{stem} key', matching, in_source=True)}.fits"),
                    path=self._values.path(function, "").get(scope.path),
                )
                return f"{new} = " * function.edits + entries.text
            case ir.Undeclared(declared, action, schema):
                fits = (
                    []
                    if schema is None
                    else [Code(f"{scope.constraint(f'{stem} entry', schema)}.fits")]
                )
                decide = fields.drop_undeclared if action == "drop" else fields.reject_undeclared
                return self._edit(decide, scope.keys(f"{stem} keys", declared), *fits)
        raise TypeError(f"{type(operation).__name__} is no operation on an object")
