"""The statements for the operations on the fields of one object."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements import undeclared
from schemashim.backends.statements.building import field_of, helper, is_absent, when, when_all
from schemashim.backends.statements.flow import Parents
from schemashim.backends.statements.values import Slot, ValueStatements
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter, Function
from schemashim.ir.field_map import BOX
from schemashim.runtime import descent, fields, hooks
from schemashim.runtime.paths import join, lookup


def variables_for(taken: Mapping[int, str]) -> dict[str, n.Local]:
    return {key: n.Local(f"old {key}") for key in taken.values()}


class ObjectStatements:
    def __init__(self, adapter: Adapter, function: Function) -> None:
        self._adapter = adapter
        self._function = function
        self._values = ValueStatements(adapter, function)
        self._parents = Parents(function.operations)
        self._old: n.Expression = {BOX: n.OLD} if function.form == "box" else n.OLD
        self._new: n.Expression = n.NEW

    def all(self, taken: Mapping[int, str]) -> list[n.Statement]:
        """`taken` has, by the index of an operation, the key that the copy has left out for it."""
        operations = self._function.operations
        variables = variables_for(taken)
        rejections = undeclared.outright_rejections(self._adapter, operations, self._new, variables)
        statements: list[n.Statement] = []
        for index, operation in enumerate(operations):
            if index in rejections:
                statements += rejections[index]
            elif index in taken:
                if isinstance(operation, ir.Move):
                    statements += self._move_from(variables[taken[index]], operation)
            elif not self._parents.makes_needless(operation):
                statements += self._statements(operation)
            self._parents.advance(operation)
        return statements

    def _local(self, name: str) -> n.Local:
        return n.Local(name)

    def _field(self, path: ir.Keys) -> n.Expression:
        return field_of(self._new, path)

    def _has(self, path: ir.Keys) -> n.Expression:
        if path[:-1] in self._parents.present:
            return n.Has(self._field(path[:-1]), path[-1:])
        if path[:-1] in self._parents.objects:
            return n.Has(self._new, path)
        return n.Not(is_absent(self._get(path)))

    def _get(self, path: ir.Keys) -> n.Expression:
        if path[:-1] in self._parents.objects:
            return n.Get(self._new, path)
        return helper(lookup, self._new, join(path))

    def _take(self, path: ir.Keys, *, or_absent: bool = False) -> n.Expression:
        if path[:-1] in self._parents.discarded:
            return self._field(path)
        return n.Pop(self._field(path[:-1]), path[-1], or_absent)

    def _delete(self, path: ir.Keys) -> n.Delete:
        return n.Delete(self._field(path[:-1]), path[-1])

    def _statements(self, operation: ir.Operation) -> Iterator[n.Statement]:
        new, at = self._new, operation.at
        match operation:
            case ir.Move():
                yield from self._move(operation)
            case ir.Own():
                yield self._own(operation)
            case ir.Hook():
                yield self._hook(operation)
            case ir.Put(via, target, always, parents):
                write = n.Write(new, target, self._local(via), parents)
                yield write if always else when(n.Not(is_absent(self._local(via))), write)
            case ir.Fill():
                yield self._fill(operation)
            case ir.Drop((key,)) | ir.Dissolve((key,), "none"):
                yield n.Delete(new, key, may_be_absent=True)
            case ir.Drop(path) | ir.Dissolve(path, "none"):
                yield when(self._has(path), self._delete(path))
            case ir.Dissolve(path, leftovers, or_null):
                dissolve = helper(
                    fields.dissolve, new, join(path), leftovers, at=n.Given(at), or_null=or_null
                )
                yield n.Run(dissolve)
            case ir.Forbid(pattern, only_if):
                forbid = n.Run(helper(fields.forbid, new, pattern))
                tests = [self._values.test(only_if, Slot(new, pattern))] if only_if else []
                yield from when_all(tests, [forbid])
            case ir.Require(path, final=final):
                require = helper(fields.require, new, join(path), at=n.Given(at), final=final)
                tests = [n.Not(self._has(path))] if path[:-1] in self._parents.objects else []
                yield from when_all(tests, [n.Run(require)])
            case ir.Check(path=tuple() as path):
                check = self._values.check(operation, Slot(self._field(path), at))
                yield when(self._has(path), check)
            case ir.Check():
                yield self._values.check(operation, Slot(new))
            case ir.KeepNull(source, target):
                yield n.Run(helper(fields.keep_null, self._old, new, join(source), join(target)))
            case ir.SetAside():
                yield undeclared.set_aside(operation, new, self._local(operation.via))
            case ir.Settle():
                yield undeclared.settle(operation, new, self._local(operation.via))
            case ir.EachEntry():
                yield self._each_entry(operation)
            case ir.Undeclared():
                yield self._undeclared(operation)
            case _:
                raise TypeError(f"{type(operation).__name__} is no operation on an object")

    def _own(self, own: ir.Own) -> n.Statement:
        copy = n.Assign(self._field(own.path), n.Copy(self._field(own.path)))
        if own.always:
            return copy
        if own.is_object:
            return when(self._has(own.path), copy)
        return when(n.IsContainer(self._get(own.path), "object", is_plain=True), copy)

    def _move(self, move: ir.Move) -> n.Block:
        source = move.source
        slot = Slot(self._field(source), move.at, self._delete(source))
        tests = [] if move.always else [self._has(source)]
        if move.only_if:
            tests.append(self._values.test(move.only_if, replace(slot, value=self._old)))
        if move.skips_null:
            tests.append(n.Not(n.Is(slot.value, None)))
        if source == move.target and not move.via:
            return when_all(tests, self._values.of(move.operations, slot))
        if move.via and len(source) == 1 and not (move.only_if or move.skips_null):
            adapting = when_all(tests, self._values.of(move.operations, slot))
            value = self._take(source, or_absent=move.omits or not move.always)
            return [*adapting, n.Assign(self._local(move.via), value)]
        statements = when_all(tests, self._adapt_on_the_way(move))
        if move.via and (tests or move.omits):
            return [n.Declare(self._local(move.via)), *statements]
        return statements

    def _adapt_on_the_way(self, move: ir.Move) -> n.Block:
        """Takes the field out, adapts it, and puts it in its new place unless it is omitted."""
        value, rest = self._take(move.source), move.operations
        if rest and (adapted := self._values.in_one_expression(rest[0], Slot(value, move.at))):
            value, rest = adapted, rest[1:]
        emptied = self._remove_emptied_parents(move)
        if not (rest or move.omits):
            return [self._arrival(move, value), *emptied]
        moved = self._variable_for(move)
        adapting = self._values.of(rest, Slot(moved, move.at))
        is_kept = [n.Not(is_absent(moved))] if move.omits else []
        arriving = when_all(is_kept, [self._arrival(move, moved), *emptied])
        return [n.Assign(moved, value), *adapting, *arriving]

    def _variable_for(self, move: ir.Move) -> n.Local:
        return n.Local("moved", ("field",))

    def _move_from(self, variable: n.Local, move: ir.Move) -> n.Block:
        adapting = self._values.of(move.operations, Slot(variable, move.at))
        tests = [] if move.always else [n.Not(is_absent(variable))]
        statements = when_all(tests, [*adapting, self._arrival(move, variable)])
        return [n.Declare(self._local(move.via)), *statements] if move.via and tests else statements

    def _arrival(self, move: ir.Move, value: n.Expression) -> n.Statement:
        if move.via:
            return n.Assign(self._local(move.via), value)
        return n.Write(self._new, move.target, value)

    def _remove_emptied_parents(self, move: ir.Move) -> n.Block:
        if move.stays is None:
            return []
        statements: list[n.Statement] = []
        for depth in range(move.stays + 1, len(move.source)):
            parent = move.source[:depth]
            statements = [when(n.IsEmpty(self._field(parent)), self._delete(parent), *statements)]
        return statements

    def _hook(self, hook: ir.Hook) -> n.Statement:
        arguments = (
            self._take(path, or_absent=True)
            if len(path) == 1
            else n.Conditional(self._has(path), self._take(path), n.NOTHING)
            for path in hook.sources
        )
        variables = tuple(map(self._local, hook.via))
        count = len(variables) if hook.gives_tuple else None
        function = n.UserHook(hook.convert.function)
        result = helper(hooks.call_hook, function, *arguments, results=count, at=hook.at)
        return n.Assign(variables if hook.gives_tuple else variables[0], result)

    def _fill(self, fill: ir.Fill) -> n.Statement:
        new, path = self._new, fill.path
        if isinstance(fill.value, ir.Computed):
            computed = helper(hooks.call_default, n.UserHook(fill.value.hook), n.OLD, n.PATH)
            return n.Run(helper(fields.fill_with, new, join(path), n.Deferred(computed)))
        stored = n.Given(fill.value, is_stored=True)
        if fill.where != "absent":
            write = n.Write(new, path, stored, "any")
            return write if fill.where == "always" else when(self._has(path), write)
        if len(path) == 1 and isinstance(fill.value, str | int | float | list | dict | None):
            return n.SetDefault(new, path[0], stored)
        return n.Run(helper(fields.fill, new, join(path), n.Given(fill.value)))

    def _each_entry(self, each: ir.EachEntry) -> n.Statement:
        stem, adapt = self._function.name, self._values.callback(each.function, "", "key")
        matching = {"anyOf": [{"pattern": pattern} for pattern in each.patterns]}
        matches = n.Method(n.Subschema(f"{stem} key", matching, in_source=True), "fits")
        entries = helper(
            descent.each_entry,
            adapt,
            self._new,
            self._values.in_place,
            declared=n.KeySet(f"{stem} keys", each.declared) if each.declared else None,
            only=matches if each.patterns else None,
            path=adapt.path,
        )
        return self._values.storing(each.function, self._new, entries)

    def _undeclared(self, operation: ir.Undeclared) -> n.Statement:
        stem = self._function.name
        arguments: list[n.Node] = [n.KeySet(f"{stem} keys", operation.declared)]
        if operation.schema is not None:
            arguments.append(n.Method(n.Subschema(f"{stem} entry", operation.schema), "fits"))
        decide = fields.drop_undeclared if operation.action == "drop" else fields.reject_undeclared
        return n.Run(helper(decide, self._new, *arguments))
