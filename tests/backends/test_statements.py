"""The pass from operations to statements, and the shortcuts that it takes."""

import random

import pytest

from schemashim.backends.statements import nodes as n
from schemashim.backends.statements.building import first_of, when
from schemashim.backends.statements.undeclared import outright_rejections
from schemashim.ir import operations as ir
from schemashim.ir.adapters import Adapter
from schemashim.runtime import fields
from schemashim.runtime.values import ABSENT
from tests.support.project import outcome_of

A, B = n.Local("a"), n.Local("b")
FIRST, SECOND = n.Run(A), n.Run(B)

RENAME = ir.Move(("zip",), ("code",))
CONVERT = ir.Convert("digits_to_int", "")
MAY_FAIL = ir.Move(("n",), ("n",), (CONVERT,))


def test_an_if_inside_an_else_continues_the_chain():
    assert first_of([(A, [FIRST])], [when(B, SECOND)]) == [n.If(((A, [FIRST]), (B, (SECOND,))))]


def test_nested_ifs_are_joined_only_without_an_else():
    assert when(A, when(B, FIRST)) == n.If(((n.And((A, B)), (FIRST,)),))
    with_else = n.If(((B, [FIRST]),), [SECOND])
    assert when(A, with_else) == n.If(((A, (with_else,)),))


@pytest.mark.parametrize(
    ("between", "policy", "before", "after"),
    [
        ([], "reject", ["reject_keys"], []),
        ([RENAME], "reject", ["reject_unless_same"], []),
        # The converter's error comes first, as it does with `settle`.
        ([MAY_FAIL], "reject", [], ["reject_keys"]),
        ([RENAME, MAY_FAIL], "reject", None, None),
        ([ir.Move(("zip",), ("code",), (CONVERT,))], "reject", None, None),
        ([ir.Move(("zip",), ("code", "main"))], "reject", None, None),
        ([ir.Fill(("zip",), "0"), RENAME], "reject", None, None),
        ([ir.Fill(("code",), "0")], "reject", None, None),
        ([ir.Undeclared(("zip",), "drop")], "reject", None, None),
        ([], "adopt", None, None),
    ],
)
def test_a_key_is_rejected_outright_only_where_that_is_the_same(between, policy, before, after):
    operations = (ir.SetAside((("code",),), "aside"), *between, ir.Settle("aside", policy))
    found = outright_rejections(Adapter("up", "1", "2", True, {}), operations, n.NEW, {})

    def helpers(index):
        return [one.branches[0][1][0].call.callee.name for one in found[index]] if found else None

    assert (helpers(0), helpers(len(operations) - 1)) == (before, after)


def test_rejecting_outright_agrees_with_setting_aside():
    def renamed(new):
        if "zip" in new:
            new["code"] = new.pop("zip")
        return new

    def settled(new):
        aside = fields.set_aside(new, ("code", "a.b"))
        fields.settle(renamed(new), aside or {})
        return [*new.items()]

    def outright(new):
        if "code" in new:
            fields.reject_unless_same(new, "code", new.get("zip", ABSENT))
        fields.reject_keys(new, "a.b")
        return [*renamed(new).items()]

    rng = random.Random(1)
    for _ in range(300):
        keys = rng.sample(["zip", "code", "a.b", "other"], rng.randint(0, 4))
        given = {key: rng.choice([None, 1, True, "1"]) for key in keys}
        assert outcome_of(outright, dict(given)) == outcome_of(settled, dict(given))
