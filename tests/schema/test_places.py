"""The fields of an API that may have a note."""

import random

from schemashim.contract.api_paths import schema_of_types
from schemashim.schema.places import own_fields
from tests.schema.reading import openapi, read_api


def random_schema(rng, names, depth=0):
    """It refers only to `names`, so that no definition is a part of itself."""

    def inner():
        return random_schema(rng, names, depth + 1)

    def fields():
        return {"properties": {key: inner() for key in rng.sample("abc", 2)}}

    forms = [
        lambda: {"type": "string"},
        lambda: {"$ref": f"#/components/schemas/{rng.choice(names)}"} if names else {},
        lambda: {"type": "object", **fields()},
        lambda: {"type": "array", "items": inner()},
        lambda: {"type": "object", "additionalProperties": inner()},
        lambda: {rng.choice(["allOf", "anyOf", "oneOf"]): [inner(), inner()]},
        lambda: {"if": {"required": ["a"]}, "then": inner(), **fields()},
        lambda: {"dependentSchemas": {"a": inner()}},
        lambda: {"type": "string", "contentSchema": inner()},
    ]
    schema = rng.choice(forms if depth < 3 else forms[:2])()
    return schema | {"deprecated": True} if rng.random() < 0.04 else schema


def test_objects_that_stay_closed_hide_no_deprecated_field(tmp_path):
    found = 0
    for seed in range(150):
        rng, components = random.Random(seed), {}
        for name in "ABCD":
            components[name] = random_schema(rng, [*components])
        root = schema_of_types(read_api(tmp_path, openapi("3.1.0", **components))).root
        some, every = (
            [steps for steps, shape in own_fields(root, wanted) if shape.annotation("deprecated")]
            for wanted in (lambda node: "deprecated" in node, lambda node: True)
        )
        assert some == every, seed
        found += len(every)
    assert found > 50
