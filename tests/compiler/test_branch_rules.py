"""`union` rules, and the branches that need one."""

import pytest

from tests.support.project import obj, outcome_of


def event(tag, key="type", **fields):
    return obj([key], **{key: {"const": tag}}, **fields)


def events(*branches):
    return obj(all={"type": "array", "items": {"oneOf": [*branches]}})


PAID = event("Paid")
OLD, NEW = events(PAID, event("Cancelled")), events(PAID, event("Closed"))


def test_left_over_branches_are_not_paired_by_their_keys(project):
    refusals = project.pair(OLD, NEW).refusals()
    assert [one["code"] for one in refusals] == ["unmapped_branch"] * 2
    assert '{union: "all.*", old: Cancelled, new: Closed}' in refusals[0]["mend"].replace(
        "all.*,", '"all.*",'
    )


def test_a_branch_that_could_go_to_several_is_refused(project):
    old = events(PAID, event("Test", sql="string"))
    new = events(
        PAID, event("Test", sql="string", a="string"), event("Test", sql="string", b="string")
    )
    assert "unmapped_branch" in {one["code"] for one in project.pair(old, new).refusals()}


def test_the_tag_is_written_where_its_key_is_renamed_too(project):
    new = events(event("Paid", "kind"), event("Closed", "kind"))
    rules = "[{union: all.*, old: Cancelled, new: Closed}, {old: all.*.type, new: all.*.kind}]"
    sample = project.pair(OLD, new, rules).sample()
    old, new = (
        {"all": [{"type": "Cancelled"}, {"type": "Paid"}]},
        {"all": [{"kind": "Closed"}, {"kind": "Paid"}]},
    )
    assert (sample.v1_to_v2(old), sample.v2_to_v1(new)) == (new, old)


def test_two_branches_that_become_one_are_lossy(project):
    old = events(PAID, event("Cancelled"), event("Closed"))
    sample = project.pair(old, NEW, "[{union: all.*, old: Cancelled, new: Closed}]").sample()
    closed = {"all": [{"type": "Closed"}]}
    assert sample.v1_to_v2({"all": [{"type": "Cancelled"}]}) == sample.v2_to_v1(closed) == closed
    assert "Lossy" in project.read("generated/sample/README.md")


@pytest.mark.parametrize(
    ("unfit", "expected"),
    [
        ("omit", {"all": [{"type": "Paid"}]}),
        ("{use: {type: Closed}}", {"all": [{"type": "Closed"}, {"type": "Paid"}]}),
        ("reject", "unrepresentable at all.0"),
    ],
)
def test_unfit_decides_about_a_removed_branch(project, unfit, expected):
    sample = project.pair(OLD, NEW, f"[{{union: all.*, old: Cancelled, unfit: {unfit}}}]").sample()
    assert (
        outcome_of(sample.v1_to_v2, {"all": [{"type": "Cancelled"}, {"type": "Paid"}]}) == expected
    )


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("{union: all.*, old: Canceled, new: Closed}", "has no branch Canceled"),
        ("{union: all, old: Cancelled}", "no two unions of objects are linked at all"),
        ("{union: al, old: Cancelled}", "al"),
        ("{union: all.*}", "names one branch"),
        ("{union: all.*, old: Cancelled, default: 1}", "`default` is not for a branch"),
        ("{union: all.*, old: Cancelled}, {union: all.*, old: Cancelled, new: Closed}", "already"),
    ],
)
def test_faulty_rules_are_refused(project, rule, words):
    refusals = project.pair(OLD, NEW, f"[{rule}]").refusals()
    assert any(words in one["message"] for one in refusals if one["code"] != "unmapped_branch")


def test_draft_asks_about_a_removed_branch(project):
    project.write("a.json", OLD)
    project.write("b.json", events(PAID))
    [question] = project.run("draft", "sample", "a.json", "b.json", "--output", "json").json[
        "undecided"
    ]
    assert "old: Cancelled" in question["rule"]
