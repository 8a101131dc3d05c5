"""The statements that adapt one object."""

from collections.abc import Iterator

from schemashim.backends.python.calls import Calls, noun
from schemashim.backends.python.runtime import descent, fields
from schemashim.backends.python.syntax import Code, indented, literal
from schemashim.compiler.linking.model import Fill, Link, ObjectPlan
from schemashim.contract.model import Sibling
from schemashim.core.paths import EACH, Steps, join
from schemashim.schema.paths import FieldPath, starts_with

_MAX_LITERAL_KEYS = 12
_MAX_KEYS_TESTED = 2


class ObjectWriter:
    """Values are taken out, converted where they stand, and put in, in that order."""

    def __init__(self, calls: Calls, plan: ObjectPlan, source: str) -> None:
        self._calls = calls
        self._plan = plan
        self._source = Code(source)
        self._policy = calls.plan.mapping.unknown_keys
        self._direct = [link for link in plan.links if self._is_direct(link)]
        self.result = Code(calls.result)

    def as_literal(self) -> Code | None:
        """A small closed object whose keys are all required reads best as one literal."""
        plan = self._plan
        paths = [path for link in plan.links for path in link.sources + link.targets]
        if (
            plan.target is None
            or plan.source.values
            or plan.dissolves
            or plan.source.conditional
            or len(plan.links) > _MAX_LITERAL_KEYS
            or any(len(path) > 1 for path in paths + [fill.path for fill in plan.fills])
            or any(drop.reason == "forbidden" for drop in plan.drops)
            or any(isinstance(fill.value, Sibling) for fill in plan.fills)
            or any(not link.always or self._hook(link) for link in plan.links)
        ):
            return None
        members = {fill.path[0]: self._calls.value(fill.value) for fill in plan.fills}
        for link in plan.links:
            value = Code(f"{self._source.text}[{link.sources[0][0]!r}]")
            members[link.targets[0][0]] = self._calls.adapted(
                link.node, value, self._at(link.sources[0])
            )
        return Code(
            literal({key: members[key] for key in plan.target.properties if key in members})
        )

    def statements(self) -> Iterator[str]:
        """They leave the adapted object in `result`."""
        plan, calls = self._plan, self._calls
        hint = calls.imports.runtime("values", "Object")
        yield f"{self.result.text}: {hint} = {self._source.text}.copy()"
        yield from self._guards()
        arrivals: list[tuple[Steps, str]] = []
        for link in sorted(plan.links, key=lambda link: -max(map(len, link.sources))):
            if link not in self._direct:
                names = [self._name(path) for path in link.targets]
                arrivals += zip(link.targets, names, strict=True)
                yield from self._take(link, names)
        yield from self._removals()
        undeclared = calls.undeclared if plan.reserved else ""
        if undeclared:
            yield f"{undeclared} = {self._set_aside()}"
        yield from self._undeclared_keys()
        for link in self._direct:
            yield from self._in_place(link)
        policy = None if self._policy == "reject" else self._policy
        for path, name in sorted(arrivals, key=lambda arrival: len(arrival[0])):
            yield self._edit(fields.put, join(path), Code(name), unknown_keys=policy)
        # An undeclared key must agree with a default, unless the mapping says which of them wins.
        early = [fill for fill in plan.fills if policy is None or fill.reason == "marker"]
        yield from map(self._fill, early)
        if undeclared:
            yield f"if {undeclared}:"
            yield from indented([self._edit(fields.settle, Code(undeclared), unknown_keys=policy)])
        yield from (self._fill(fill) for fill in plan.fills if fill not in early)
        for start, end in plan.nulls:
            to = join(end) if end != start else None
            yield calls.call(fields.keep_null, self._source, self.result, join(start), to=to).text

    def _edit(self, function: object, *arguments: object, **options: object) -> str:
        return self._calls.call(function, self.result, *arguments, **options).text

    def _set_aside(self) -> str:
        """Where the object is one of many, a test in place is worth the call that it saves."""
        keys, call = self._plan.reserved, self._edit(fields.set_aside, self._plan.reserved)
        if EACH not in self._plan.where.source.steps or len(keys) > _MAX_KEYS_TESTED:
            return call
        test = " or ".join(f"{key!r} in {self.result.text}" for key in keys)
        return f"None\nif {test}:\n    {self._calls.undeclared} = {call}"

    def _at(self, path: Steps) -> str:
        return join(path[self._plan.where.boxed :])

    def _name(self, path: Steps) -> str:
        name = noun(FieldPath(path), "value")
        return self._calls.local(name if name != self._source.text else f"inner_{name}", path)

    def _hook(self, link: Link) -> str | None:
        conversion = self._calls.plan.nodes[link.node].conversion
        return conversion.function if conversion and isinstance(conversion.function, str) else None

    def _is_direct(self, link: Link) -> bool:
        """Whether the value can stay where it is, or go straight to a key that is free."""
        (source, *_), (target, *_) = link.sources, link.targets
        is_free = source == target or target[0] not in self._plan.source.properties
        return len(source) == len(target) == 1 and is_free and not self._hook(link)

    def _guards(self) -> Iterator[str]:
        plan, calls = self._plan, self._calls
        changing = (link for link in plan.links if link.node in calls.plan.changing)
        for path in (path for link in changing for path in link.sources):
            if plan.source.may_be_anything(path) and (shape := plan.source.at(path)):
                arguments = Code(calls.source), self._source, join(path), *shape.options
                yield calls.call(descent.require_shape, *arguments).text
        for drop in plan.drops:
            if drop.reason == "forbidden":
                yield self._edit(fields.forbid, join(drop.path))

    def _take(self, link: Link, names: list[str]) -> Iterator[str]:
        calls, at = self._calls, self._at(link.sources[0])
        taken = [Code(self._edit(fields.take, join(path))) for path in link.sources]
        if hook := self._hook(link):
            conversion = calls.plan.nodes[link.node].conversion
            count = len(names) if conversion and conversion.gives_tuple else 0
            receivers = f"[{names[0]}]" if count == 1 else ", ".join(names)
            yield f"{receivers} = {calls.hook(hook, taken, count, at).text}"
            return
        yield f"{names[0]} = {taken[0].text}"
        if link.node in calls.plan.changing:
            statement = f"{names[0]} = {calls.adapted(link.node, Code(names[0]), at).text}"
            yield from (
                [statement]
                if link.always
                else [f"if {names[0]} is not {calls.absent}:", f"    {statement}"]
            )

    def _removals(self) -> Iterator[str]:
        overwritten = {fill.path for fill in self._plan.fills if fill.reason == "marker"}
        for drop in self._plan.drops:
            if len(drop.path) > 1 and drop.reason != "forbidden":
                yield self._edit(fields.take, join(drop.path))
            elif drop.reason != "forbidden" and drop.path not in overwritten:
                yield f"{self.result.text}.pop({drop.path[0]!r}, None)"
        for dissolve in self._plan.dissolves:
            parent = self._plan.source.at(dissolve.path)
            or_null = (
                parent and "null" in parent.kinds and self._plan.accounts_for_null(dissolve.path)
            )
            yield self._edit(
                fields.dissolve, join(dissolve.path), leftovers=dissolve.leftovers, or_null=or_null
            )

    def _undeclared_keys(self) -> Iterator[str]:
        plan, calls = self._plan, self._calls
        if plan.values is not None and plan.values in calls.plan.changing:
            declared = tuple(plan.source.properties)
            patterns = plan.source.patterns
            only = Code(calls.constant(descent.Patterns, patterns)) if patterns else None
            adapt = calls.function(plan.values)
            yield calls.call(
                descent.each_value, adapt, self.result, declared=declared, only=only
            ).text
        if plan.trims and plan.target:
            staying = [link.sources[0][0] for link in self._direct]
            staying += [fill.path[0] for fill in plan.fills if fill.reason == "marker"]
            room = None
            if plan.target.values:
                pointers = [*plan.target.variants[0].applied]
                room = Code(calls.constant(descent.Room, Code(calls.target), pointers))
            yield self._edit(fields.drop_undeclared, tuple(staying), fits=room)

    def _in_place(self, link: Link) -> Iterator[str]:
        calls, result = self._calls, self.result.text
        source, target = link.sources[0][0], link.targets[0][0]
        old, at = Code(f"{result}[{source!r}]"), self._at(link.sources[0])
        lines = []
        if link.node in calls.plan.changing:
            lines.append(f"{old.text} = {calls.adapted(link.node, old, at).text}")
        if link.moves:
            lines.append(f"{result}[{target!r}] = {result}.pop({source!r})")
        yield from (
            lines if link.always or not lines else [f"if {source!r} in {result}:", *indented(lines)]
        )

    def _fill(self, fill: Fill) -> str:
        value = self._calls.value(fill.value)
        contested = any(
            starts_with(p, fill.path) for link in self._plan.links for p in link.targets
        )
        is_sure = fill.reason == "added" and self._policy == "reject" and not contested
        if (
            len(fill.path) == 1
            and (fill.reason == "marker" or is_sure)
            and not isinstance(fill.value, Sibling)
        ):
            return f"{self.result.text}[{fill.path[0]!r}] = {value.text}"
        return self._edit(
            fields.put if fill.reason == "marker" else fields.fill, join(fill.path), value
        )
