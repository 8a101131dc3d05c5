"""Which branches and definitions are linked, told by the rules that are asked for."""

from tests.support.project import obj, outcome_of


def reference(name):
    return {"$ref": f"#/$defs/{name}"}


def test_base_and_extension_may_have_the_same_rule(project):
    def schema(**fields):
        full = {"allOf": [reference("Item"), obj(value="string")]}
        definitions = {"Item": obj(key="string", **fields), "Full": full}
        return obj(item=reference("Item"), full=reference("Full")) | {"$defs": definitions}

    rules = "[{new: '#/$defs/Full.index'}, {new: '#/$defs/Item.index'}]"
    sample = project.pair(schema(), schema(index="integer"), rules).sample()
    assert sample.v2_to_v1({"item": {"index": 1}, "full": {"index": 2}}) == {"item": {}, "full": {}}


def test_new_branch_is_not_taken_for_the_definition_that_stays(project):
    old = obj(it=reference("Feature")) | {"$defs": {"Feature": obj(["name"], name="string")}}
    new = obj(it={"oneOf": [reference("Feature"), reference("Moved")]}) | {
        "$defs": {
            "Feature": obj(["kind", "name"], kind={"const": "feature"}, name="string"),
            "Moved": obj(["kind", "to"], kind={"const": "moved"}, to="string"),
        }
    }
    [refusal] = project.pair(old, new).refusals()
    assert "#/$defs/Feature.kind" in refusal["message"]


def test_list_of_a_union_becomes_a_union_of_lists(project):
    either = obj(closed=True, name="string", code="string")
    either["oneOf"] = [{"required": ["name"]}, {"required": ["code"]}]
    lists = [{"items": obj([key], closed=True, **{key: "string"})} for key in ("name", "code")]
    old, new = ({"type": "array"} | one for one in ({"items": either}, {"anyOf": lists}))
    sample = project.pair(old, new).sample()
    assert sample.v1_to_v2([{"code": "a"}]) == [{"code": "a"}]
    mixed = [{"name": "a"}, {"code": "b"}]
    assert outcome_of(sample.v1_to_v2, mixed) == "unrepresentable at the top"


def test_rule_of_a_definition_reaches_the_one_branch_that_gains_its_field(project):
    def schema(**gained):
        branches = [obj(["job"], True, job="string", optional="boolean")]
        branches += [obj(["project"], True, project="string", **gained)]
        job = obj(needs={"type": "array", "items": {"oneOf": branches}})
        return obj(a=reference("Job"), b=reference("Job")) | {"$defs": {"Job": job}}

    rules = "[{new: '#/$defs/Job.needs.*.optional'}]"
    sample = project.pair(schema(), schema(optional="boolean"), rules).sample()
    needs = [{"job": "x", "optional": True}, {"project": "y", "optional": True}]
    assert sample.v2_to_v1({"a": {"needs": needs}}) == {
        "a": {"needs": [needs[0], {"project": "y"}]}
    }


def test_new_branch_without_required_keys_is_no_other_definition(project):
    def schema(*names, **gained):
        definitions = {
            "Block": obj(closed=True, block="string", **gained),
            "Run": obj(closed=True, run="string", **gained),
            "Nested": obj(closed=True, block=obj(key="string")),
        }
        return {"anyOf": [*map(reference, names)], "$defs": definitions}

    project.pair(schema("Block", "Run"), schema("Block", "Run", "Nested", label="string"))
    assert all(".label" in refusal["message"] for refusal in project.refusals())
