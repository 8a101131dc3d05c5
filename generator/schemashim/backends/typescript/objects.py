"""The statements for the operations on the fields of one object."""

from collections.abc import Iterator

from schemashim.backends.slots import Slot, laid_out
from schemashim.backends.typescript.scope import Scope
from schemashim.backends.typescript.syntax import (
    Code,
    is_inherited,
    listed,
    literal,
    member,
    property_name,
    under,
)
from schemashim.backends.typescript.values import ValueWriter
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Function
from schemashim.ir.field_map import BOX
from schemashim.runtime.paths import join
from schemashim.runtime.values import ABSENT

_NEXT = "next"
_MAX_KEYS_TESTED = 2


def as_literal(scope: Scope, function: Function, source: str) -> str:
    """The expression for a function whose form is `literal`."""
    values = ValueWriter(scope, function)

    def moved(move: ir.Move) -> Code:
        slot = Slot(member(source, *move.source), move.at)
        return Code(values.expression(move.operations[0], slot) if move.operations else slot.code)

    return literal(laid_out(function.operations, moved, scope.written))


def _leaving(operations: ir.Operations) -> Iterator[ir.Move | ir.Drop]:
    """The moves and drops that surely take a field out before anything else looks at it."""
    seen: set[str] = set()
    for one in operations:
        paths: tuple[ir.Keys, ...]
        match one:
            case ir.Move(source, target, only_if=None, skips_null=False, omits=False):
                paths, leaves = (source, target), bool(one.via) or source != target
            case ir.Drop(path) | ir.Own(path):
                paths, leaves = (path,), isinstance(one, ir.Drop)
            case ir.SetAside(paths):
                leaves = False
            case _:
                return
        is_first = len(paths[0]) == 1 and not (paths[0][0] in seen or is_inherited(paths[0][0]))
        if leaves and is_first and isinstance(one, ir.Move | ir.Drop):
            yield one
        seen.update(key for path in paths for key in path[:1])


class ObjectWriter:
    def __init__(self, scope: Scope, function: Function) -> None:
        self._scope = scope
        self._function = function
        self._values = ValueWriter(scope, function)
        self._old = literal({BOX: Code("old")}) if function.form == "box" else "old"
        owned = [one for one in function.operations if isinstance(one, ir.Own)]
        self._objects = {(), *(one.path for one in owned if one.is_object)}
        self._discarded = [one.path for one in owned if one.is_discarded]
        leaving = _leaving(function.operations) if function.form == "object" else ()
        self._taken = {id(one): _field_of(one) for one in leaving}
        """By operation, the fields that the copy leaves out, since `delete` is slow."""

    def start(self) -> tuple[str, str]:
        """The two sides of the statement that declares `next`."""
        if self._function.form == "box":
            return _NEXT, self._old
        if self._taken:
            taken = (f"{property_name(key)}: {self._local(key)}" for key in self._taken.values())
            pattern = listed("{", [*taken, f"...{_NEXT}"], "}")
            return pattern.replace(",\n}", "\n}"), "old"  # No comma may follow the rest.
        copy = self._function.edits and self._scope.call("values.editable", Code("old")).text
        return _NEXT, copy or "old"

    def _local(self, key: str) -> str:
        return self._scope.local(f"old {key}")

    def statements(self) -> list[str]:
        return [line for one in self._function.operations for line in self._statements(one)]

    def _call(self, function: str, *arguments: object, **options: object) -> str:
        return self._scope.call(function, Code(_NEXT), *arguments, **options).text

    def _found(self, path: ir.Keys) -> str:
        """The field's value, or `undefined`."""
        if path[:-1] not in self._objects or any(map(is_inherited, path)):
            return self._call("paths.lookup", join(path))
        steps = [member("", key) for key in path]
        return _NEXT + "?.".join([steps[0], *(step.removeprefix(".") for step in steps[1:])])

    def _has(self, path: ir.Keys) -> str:
        return f"{self._found(path)} !== undefined"

    def _is_object(self, path: ir.Keys) -> str:
        return self._scope.call("values.isObject", Code(self._found(path))).text

    def _removal(self, path: ir.Keys) -> list[str]:
        return [] if path[:-1] in self._discarded else [f"delete {_slot(path)};"]

    def _statements(self, operation: ir.Operation) -> Iterator[str]:
        scope = self._scope
        match operation:
            case ir.Move() if id(operation) in self._taken:
                yield from self._move_taken(operation)
            case ir.Drop() if id(operation) in self._taken:
                pass
            case ir.Move():
                yield from self._move(operation)
            case ir.Own(path) | ir.Drop(path) | ir.Dissolve(path) if path[
                :1
            ] in self._discarded and (len(path) > 1 or isinstance(operation, ir.Own)):
                pass
            case ir.Own(path, always):
                copy = f"{_slot(path)} = {scope.call('values.editable', Code(_slot(path))).text};"
                yield copy if always else under(self._is_object(path), [copy])
            case ir.Hook():
                yield from self._hook(operation)
            case ir.Put(via, target, always, parents):
                write = self._write(target, scope.local(via), is_plain=parents == "new")
                yield write if always else under(f"{scope.local(via)} !== undefined", [write])
            case ir.Fill():
                yield self._fill(operation)
            case ir.Drop(path) | ir.Dissolve(path, "none"):
                removal = f"delete {_slot(path)};"
                yield removal if len(path) == 1 else under(self._has(path), [removal])
            case ir.Dissolve(path, leftovers, or_null):
                options = {"at": operation.at, "or_null": or_null}
                yield f"{self._call('fields.dissolve', join(path), leftovers, **options)};"
            case ir.Forbid(path, only_if):
                forbid = f"{self._call('fields.forbid', path)};"
                test = only_if and self._values.test(only_if, _NEXT, Slot(_NEXT, path))
                yield under(test, [forbid]) if test else forbid
            case ir.Require(path):
                options = {"at": operation.at, "final": operation.final}
                require = f"{self._call('fields.requireField', join(path), **options)};"
                yield under(f"{self._found(path)} === undefined", [require])
            case ir.Check(path=tuple() as path):
                check = self._values.check(operation, Slot(_slot(path), operation.at))
                yield under(self._has(path), [check])
            case ir.Check():
                yield self._values.check(operation, Slot(_NEXT))
            case ir.KeepNull(source, target):
                objects = Code(self._old), Code(_NEXT)
                yield f"{scope.call('fields.keepNull', *objects, join(source), join(target)).text};"
            case _:
                yield self._for_undeclared_keys(operation)

    def _move_taken(self, move: ir.Move) -> list[str]:
        value = self._local(move.source[0])
        body = self._values.statements(move.operations, Slot(value, move.at))
        if move.via:
            body.append(f"{self._scope.local(move.via)} = {value};")
        else:
            body.append(self._write(move.target, value, is_plain=True))
        return body if move.always else [under(f"{value} !== undefined", body)]

    def _move(self, move: ir.Move) -> Iterator[str]:
        source = move.source
        slot = Slot(_slot(source), move.at, f"delete {_slot(source)};")
        tests = [] if move.always else [self._has(source)]
        tests += [self._values.test(move.only_if, self._old, slot)] if move.only_if else []
        tests += [f"{slot.code} !== null"] * move.skips_null
        moving: list[str] = []
        if move.via:
            moving = [f"{self._scope.local(move.via)} = {slot.code};", *self._removal(source)]
        elif source != move.target:
            moving = [self._write(move.target, slot.code, is_plain=True), *self._removal(source)]
        if move.stays is not None:
            emptied: list[str] = []
            for depth in range(move.stays + 1, len(source)):
                parent = _slot(source[:depth])
                is_empty = self._scope.call("values.isEmpty", Code(parent)).text
                emptied = [under(is_empty, [f"delete {parent};", *emptied])]
            moving += emptied
        body = self._values.statements(move.operations, slot)
        body += [under(self._has(source), moving)] if move.omits and moving else moving
        yield from [under(" && ".join(tests), body)] if tests else body

    def _write(self, path: ir.Keys, value: str, *, is_plain: bool) -> str:
        """`is_plain` says that each parent is absent, or an object that was made here."""
        if any(map(is_inherited, path)) or not (is_plain or len(path) == 1):
            return f"{self._call('fields.write', join(path), Code(value))};"
        parent = _NEXT
        for key in path[:-1]:
            parent = f"({member(parent, key)} ??= {{}})"
        return f"{member(parent, path[-1])} = {value};"

    def _hook(self, hook: ir.Hook) -> Iterator[str]:
        scope = self._scope
        taken = [
            Code(self._call("fields.take" if self._removal(path) else "paths.lookup", join(path)))
            for path in hook.sources
        ]
        names = ", ".join(map(scope.local, hook.via))
        count = len(hook.via) if hook.gives_tuple and len(hook.via) > 1 else None
        function = scope.hook(hook.convert.function)
        result = scope.call("hooks.callHook", function, taken, at=hook.at, results=count)
        yield f"{f'[{names}]' if count else names} = {result.text};"

    def _fill(self, fill: ir.Fill) -> str:
        scope, path = self._scope, fill.path
        if isinstance(fill.value, ir.Computed):
            arguments = scope.hook(fill.value.hook), Code("old"), Code("path")
            computed = scope.call("hooks.callDefault", *arguments).text
            return f"{self._call('fields.fillWith', join(path), Code(f'() => {computed}'))};"
        is_constant = fill.value is not ABSENT and not isinstance(fill.value, ir.Variable)
        if fill.where == "absent" and not (len(path) == 1 and is_constant):
            return f"{self._call('fields.fill', join(path), scope.value(fill.value))};"
        write = self._write(path, scope.written(fill.value).text, is_plain=False)
        if fill.where == "always":
            return write
        comparison = "===" if fill.where == "absent" else "!=="
        return under(f"{self._found(path)} {comparison} undefined", [write])

    def _for_undeclared_keys(self, operation: ir.Operation) -> str:
        scope, stem = self._scope, self._function.name
        match operation:
            case ir.SetAside(paths, via):
                taken = (
                    f"{scope.local(via)} = {self._call('fields.setAside', [*map(join, paths)])};"
                )
                # Where the object is one of many, a test in place is worth the call that it saves.
                is_tested = len(paths) <= _MAX_KEYS_TESTED and all(len(one) == 1 for one in paths)
                return under(" || ".join(map(self._has, paths)), [taken]) if is_tested else taken
            case ir.Settle(via, policy):
                aside = Code(scope.local(via))
                settle = self._call("fields.settle", aside, *[policy] * (policy != "reject"))
                return under(aside.text, [f"{settle};"])
            case ir.EachEntry(name, declared, patterns):
                function = scope.adapter.functions[name]
                matching = {"anyOf": [{"pattern": pattern} for pattern in patterns]}
                only = patterns and scope.constraint(f"{stem} key", matching, in_source=True)
                entries = scope.call(
                    "descent.eachEntry",
                    scope.bound(function, "", "key"),
                    Code(_NEXT),
                    declared=declared and scope.keys(f"{stem} keys", declared),
                    only=only and Code(f"{only}.fits"),
                )
                return f"{_NEXT} = " * function.edits + f"{entries.text};"
            case ir.Undeclared(declared, action, schema):
                arguments = [scope.keys(f"{stem} keys", declared)]
                if schema is not None:
                    arguments.append(Code(f"{scope.constraint(f'{stem} entry', schema)}.fits"))
                return f"{self._call(f'fields.{action}Undeclared', *arguments)};"
        raise TypeError(f"{type(operation).__name__} is no operation on an object")


def _field_of(operation: ir.Move | ir.Drop) -> str:
    return (operation.source if isinstance(operation, ir.Move) else operation.path)[0]


def _slot(path: ir.Keys) -> str:
    return member(_NEXT, *path)
