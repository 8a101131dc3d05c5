"""The operations for one object, in the order in which they must run."""

from collections.abc import Iterator
from typing import Literal

from schemashim.compiler.linking.model import Fill, Link, Node, ObjectPlan
from schemashim.compiler.lowering import proofs, values
from schemashim.compiler.lowering.checks import checks, requirements
from schemashim.compiler.lowering.context import (
    Context,
    keys,
    line,
    meaning,
    names_at,
    new_place,
    noun,
)
from schemashim.compiler.lowering.lenient import coercion
from schemashim.compiler.lowering.loosening import loosened, with_optional_fields
from schemashim.compiler.lowering.members import for_member, omits
from schemashim.compiler.lowering.parents import dissolves, may_be_empty, owned_parents
from schemashim.compiler.lowering.precautions import enters_safely
from schemashim.compiler.lowering.undeclared import set_aside, settle, undeclared_keys
from schemashim.ir import operations as ir
from schemashim.runtime.paths import Steps, join
from schemashim.runtime.values import ABSENT, Object
from schemashim.schema.paths import FieldPath


class ObjectLowering:
    """Fields are adapted where they stand, and then moved, at once or once their place is free."""

    def __init__(self, context: Context, index: int, plan: ObjectPlan) -> None:
        if context.mode.is_lenient:
            plan = loosened(plan, context.mode, context.plan.up)
        elif context.mode.may_be_incomplete:
            plan = with_optional_fields(plan)
        assert plan.target
        self._context = context
        self._index = index
        self._plan = plan
        self._source, self._target = plan.source, plan.target
        self._policy = context.plan.mapping.unknown_keys
        self._mode = context.mode
        links = [*enumerate(plan.links)]
        self._by_target = {path: n for n, link in reversed(links) for path in link.targets}
        self._sources = {path for link in plan.links for path in link.sources}
        self._guards: list[ir.Operation] = []
        self._puts: list[ir.Put] = []
        self._unproved: list[Steps] = []
        """The target's fields that must be checked as a whole."""
        self._precautions: list[Steps] = []
        """Those that are checked as a whole although they are known to fit."""
        self._uncertain = list(plan.unassured)

    def operations(self) -> ir.Operations:
        plan, context = self._plan, self._context
        links = sorted(plan.links, key=lambda link: -max(map(len, link.sources)))
        moves = [operation for link in links for operation in self._link(link)]
        staying = {one.source for one in moves if isinstance(one, ir.Move) and one.skips_null}
        removals = list(self._removals())
        own, entering = set_aside(context, plan)
        # An undeclared key must agree with a default, unless the mapping says which of them wins.
        early = [f for f in plan.fills if self._policy == "reject" or f.is_marker]
        edits = [
            *own,
            *undeclared_keys(context, plan),
            *owned_parents(plan, [*moves, *removals], self._mode),
            *moves,
            *removals,
            *entering,
            *sorted(self._puts, key=lambda put: len(put.target)),
            *map(self._fill, early),
            *(settle(context, plan, one) for one in own + entering),
            *(self._fill(fill) for fill in plan.fills if fill not in early),
            *(
                ir.KeepNull(keys(start), keys(end))
                for start, end in plan.nulls
                if start not in staying
            ),
        ]
        if self._policy == "adopt":
            self._unproved += [path for one in own + entering for path in one.paths]
        last = checks(context, self._index, plan, tuple(edits), self._unproved, self._precautions)
        return (*self._guards, *edits, *requirements(plan, self._uncertain, self._mode), *last)

    def _link(self, link: Link) -> Iterator[ir.Operation]:
        context, node = self._context, self._context.plan.nodes[link.node]
        source, target = link.sources[0], link.targets[0]
        for path in link.targets:
            self._note_place(path)
        if node.identical and not (link.rule or link.moves or node.readings or node.refused):
            return
        changes = link.moves or link.node in context.plan.changing
        if not changes and {source[0], target[0]} & (
            self._source.conditional | self._target.conditional
        ):
            return  # The check of the whole object judges it.
        if node.conversion and node.conversion.is_hook:
            yield from self._coerced_arguments(link)
            yield self._hook(link, node)
            return
        default = node.source.annotation("default")
        if context.plan.writes_default(link) and not self._mode.patch:
            yield ir.Fill(
                keys(source),
                default,
                reason="default",
                rule=line(link.rule),
                respells="a default that was left unsaid",
                **names_at(self._plan, source),
            )
        is_optional = self._plan.may_leave_out(link)
        # Only the body of a request is a patch, and not its parameters.
        is_parameter = self._plan.where.child(source).source.is_in_parameters
        with context.using(self._mode._replace(patch="") if is_parameter else self._mode):
            member = for_member(context, link.node, is_optional=is_optional)
        places = names_at(self._plan, source)["place"], new_place(self._plan, target)
        operations = tuple(values.placed(one, *places) for one in member)
        if skips_null := (source, source) in self._plan.nulls:
            operations = tuple(one for one in operations if getattr(one, "excluded", ()) != (None,))
        if not (operations or link.moves):
            return
        may_omit, only_if = omits(operations), self._guard(link, is_divisible=True)
        if self._target.requires(target) and (may_omit or only_if):
            self._uncertain.append(target)
        via = (
            None
            if self._is_direct(link)
            else self._hold(target, link.always and not (may_omit or only_if or skips_null))
        )
        yield ir.Move(
            keys(source),
            keys(target),
            operations,
            always=link.always,
            omits=may_omit,
            via=via,
            stays=self._stays(link),
            only_if=only_if,
            skips_null=skips_null,
            new_place=new_place(self._plan, target),
            meaning=meaning(node.target),
            rule=line(link.rule),
            respells="an empty parent" if self._enters_what_may_be_empty(target) else None,
            **names_at(self._plan, source),
        )

    def _coerced_arguments(self, link: Link) -> Iterator[ir.Move]:
        """A hook is written for the types that the schema states."""
        for path in link.sources if self._mode.is_lenient else ():
            if (shape := self._source.at(path)) and (coerce := coercion(shape, lax=True)):
                yield ir.Move(keys(path), keys(path), coerce, **names_at(self._plan, path))

    def _hook(self, link: Link, node: Node) -> ir.Hook:
        assert node.conversion
        self._guard(link, is_divisible=False)
        self._unproved += link.targets
        convert = self._context.convert(node.conversion, link.rule)
        places = (names_at(self._plan, path)["place"] or "the payload" for path in link.sources)
        return ir.Hook(
            convert,
            tuple(map(keys, link.sources)),
            tuple(map(keys, link.targets)),
            tuple(self._hold(path, always=False) for path in link.targets),
            node.conversion.gives_tuple,
            " and ".join(new_place(self._plan, path) or "the payload" for path in link.targets),
            rule=line(link.rule),
            loses=convert.loses,
            rejects=convert.rejects,
            place=" and ".join(places),
            at=names_at(self._plan, link.sources[0])["at"],
        )

    def _guard(self, link: Link, *, is_divisible: bool) -> ir.Fits | None:
        """Guards a field that is declared only at times. Returns the condition for adapting it."""
        only_if = None
        for path in link.sources:
            # An unchecked object may fail the condition for any reason, and a new name is free.
            is_renamed = self._mode.is_lenient and path[0] not in self._target.properties
            if path[0] in self._source.conditional and not is_renamed:
                condition = proofs.declaring_condition(self._source.variants[0], str(path[0]))
                theirs = [
                    proofs.declaring_condition(one, str(path[0])) for one in self._target.variants
                ]
                # Elsewhere it is an undeclared key, which passes unless the target would read it.
                if is_divisible and (
                    path[0] not in self._target.properties or theirs == [condition]
                ):
                    only_if = ir.Fits(condition)
                    self._guards += self._unless_it_shows(path, condition)
                else:
                    undeclared = "an undeclared key, which the target would take for its field"
                    unless = ir.Fits({"not": condition})
                    self._guards.append(
                        ir.Forbid(
                            join(path[:1]),
                            unless,
                            rejects=undeclared,
                            final=True,
                            **names_at(self._plan, path[:1]),
                        )
                    )
            is_assumed = self._source.may_be_anything(path) and not self._mode.is_lenient
            if is_assumed and (shape := self._source.at(path)):
                other = "a value that is not the one which the schema describes here"
                self._guards.append(
                    ir.Check(
                        proofs.schema_of(shape),
                        path=keys(path),
                        in_source=True,
                        rejects=other,
                        **names_at(self._plan, path),
                    )
                )
        return only_if

    def _unless_it_shows(self, path: Steps, condition: Object) -> list[ir.Operation]:
        """No one can tell whether an invalid object was meant to fail the condition."""
        if not self._mode.is_lenient:
            return []
        either = [condition, proofs.branch_schema(self._source.variants[0])]
        neither = ir.Fits({"not": {"anyOf": either}})
        reason = "a field of an invalid object, whose meaning depends on the other fields"
        names = names_at(self._plan, path[:1])
        return [ir.Forbid(join(path[:1]), neither, rejects=reason, final=True, **names)]

    def _owner(self, target: Steps) -> Link | None:
        """The link that brings a parent of the target's field."""
        parents = (target[:length] for length in range(len(target)))
        found = [self._by_target[path] for path in parents if path in self._by_target]
        return self._plan.links[min(found)] if found else None

    def _is_direct(self, link: Link) -> bool:
        """Whether the value can stay where it is, or go straight to a place that is free."""
        source, target = link.sources[0], link.targets[0]
        is_free = target[0] not in self._source.properties and not self._owner(target)
        return is_free or (source == target and len(source) == 1)

    def _hold(self, target: Steps, always: bool) -> str:
        name = self._context.name(noun(FieldPath(target), "value"), target)
        parents: Literal["new", "objects", "any"] = "new"
        if owner := self._owner(target):
            # The parent is checked only once it is complete, so the source's own type counts too.
            node, rest = self._context.plan.nodes[owner.node], target[len(owner.targets[0]) :]
            shapes = [
                *filter(None, (node.source.at(rest[:n]) for n in range(len(rest)))),
                *(self._target.at(target[:n]) for n in range(1, len(target))),
            ]
            is_sure = not node.conversion and all(one and one.kinds == {"object"} for one in shapes)
            parents = "objects" if is_sure and not self._mode.is_lenient else "any"
        rejects = "a move into a value that is not an object" if parents == "any" else None
        self._puts.append(
            ir.Put(
                name,
                keys(target),
                always,
                parents,
                rejects=rejects,
                place=new_place(self._plan, target[:-1]),
            )
        )
        return name

    def _stays(self, link: Link) -> int | None:
        """Parents that no link keeps are dissolved anyway."""
        source = link.sources[0]
        kept = any(source[:length] in self._sources for length in range(len(source)))
        stays = max(link.stays, int(self._plan.where.boxed))
        return stays if kept and stays < len(source) - 1 else None

    def _enters_what_may_be_empty(self, target: Steps) -> bool:
        owner = self._owner(target)
        return bool(owner and may_be_empty(self._source, owner.sources[0]))

    def _note_place(self, path: Steps) -> None:
        if not self._is_plain_place(path):
            self._unproved.append(path[:1])
            if (owner := self._owner(path)) and enters_safely(
                self._context.plan, self._plan, owner, path
            ):
                self._precautions.append(path[:1])

    def _is_plain_place(self, path: Steps) -> bool:
        """Whether the field's parents are made here, and ask no more than that their fields fit."""
        parents = [self._target.at(path[:length]) for length in range(1, len(path))]
        return not (parents and self._owner(path)) and all(
            parent
            and len(objects := parent.of_kind("object")) == 1
            and proofs.own_conditions(objects[0], "object") == []
            for parent in parents
        )

    def _removals(self) -> Iterator[ir.Operation]:
        plan = self._plan
        rewritten = {fill.path for fill in plan.fills if fill.is_marker}
        for drop in plan.drops:
            names = names_at(self._plan, drop.path)
            names["rule"] = line(drop.rule)
            if drop.reason == "forbidden":
                reason = "any value, as it may not be dropped"
                self._guards.append(ir.Forbid(join(drop.path), rejects=reason, final=True, **names))
            elif drop.reason == "branch":
                if not self._mode.enforces:
                    continue
                reason = "a value beside the fields of another branch"
                self._guards.append(ir.Forbid(join(drop.path), rejects=reason, **names))
            elif drop.reason == "rule":
                yield ir.Drop(keys(drop.path), loses="its value", **names)
            elif drop.path not in rewritten:
                is_sure = self._source.guarantees(drop.path)
                yield ir.Drop(
                    keys(drop.path),
                    respells=None if is_sure else f"an absent {drop.reason}",
                    **names,
                )
        yield from dissolves(plan, self._mode)
        keeps = any(one.may_have_leftovers and one.leftovers == "keep" for one in plan.dissolves)
        if keeps and self._target.is_map:
            self._unproved.append(())

    def _fill(self, fill: Fill) -> ir.Fill:
        value, place = self._context.value(fill.value), new_place(self._plan, fill.path)
        is_required = self._target.requires(fill.path)
        self._note_place(fill.path)
        if fill.is_marker:
            is_always = fill.reason == "marker"
            is_absent = (
                is_always
                and fill.path[0] in self._source.properties
                and not self._source.guarantees(fill.path)
            )
            return ir.Fill(
                keys(fill.path),
                value,
                "always" if is_always else "present",
                "marker",
                place=place,
                respells="an absent marker" if is_absent else None,
            )
        is_unknown = isinstance(value, ir.Variable | ir.Computed) or value is ABSENT
        if is_unknown:
            self._unproved.append(fill.path)
            if is_required:
                self._uncertain.append(fill.path)
        return ir.Fill(
            keys(fill.path),
            value,
            reason=fill.reason,  # type: ignore[arg-type]
            place=place,
            rule=line(fill.rule),
            loses="whether it was absent" if fill.reason == "required" else None,
            rejects=f"whatever {value.hook} rejects" if isinstance(value, ir.Computed) else None,
        )
