"""Seeded pairs of schemas, of which the second is mostly like the first, with their rules."""

LEAVES = {
    "string": [{}, {"maxLength": 3}, {"minLength": 2}, {"enum": ["a", "b"]}, {"enum": ["a"]}, {"type": ["string", "null"]}],
    "integer": [{}, {"minimum": 0}, {"minimum": 5}, {"maximum": 9}, {"type": "number"}, {"multipleOf": 2}],
}  # fmt: skip
EXTRAS = {
    "object": [
        {"minProperties": 2},
        {"maxProperties": 2},
        {"dependentRequired": {"a": ["b"]}},
        {"propertyNames": {"maxLength": 1}},
        {"type": ["object", "null"]},
        {"type": ["object", "null"]},
        {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]},
        {"not": {"required": ["a", "b"]}},
        {"patternProperties": {"^o": {"type": "integer"}}},
    ],
    "array": [{"minItems": 1}, {"maxItems": 1}, {"uniqueItems": True}, {"type": ["array", "null"]}],
}


class Evolution:
    def __init__(self, rng):
        self._rng = rng
        self.rules = []
        self.old, self.new = self._object(0, "", "")

    def _alike(self, choices):
        first = self._rng.choice(choices)
        return first, first if self._rng.random() < 0.85 else self._rng.choice(choices)

    def _value(self, depth, old_path, new_path):
        kind = self._rng.choice([*LEAVES, *([*EXTRAS, "object", "union"] if depth < 3 else ())])
        if kind in LEAVES:
            return [{"type": kind} | keywords for keywords in self._alike(LEAVES[kind])]
        if kind == "object":
            return self._object(depth, old_path, new_path)
        if kind == "union":
            return self._union(depth, old_path, new_path)
        old, new = ({"type": kind} | one for one in self._alike([{}] * 8 + EXTRAS[kind]))
        old["items"], new["items"] = self._value(depth + 1, f"{old_path}*.", f"{new_path}*.")
        return old, new

    def _union(self, depth, old_path, new_path):
        keyword, is_tagged = self._rng.choice(["oneOf", "anyOf"]), self._rng.random() < 0.6
        sides = []
        for own, has_third in zip(
            self._object(depth, old_path, new_path), self._alike([0, 1]), strict=True
        ):
            own["type"] = "object"
            branches = [
                own,
                *(
                    {"type": "object", "properties": {key: {"type": "integer"}}, "required": [key]}
                    for key in "yz"[: 1 + has_third]
                ),
            ]
            for tag, branch in zip("xyz", branches, strict=False) if is_tagged else ():
                branch["properties"]["t"], branch["required"] = (
                    {"const": tag},
                    [*branch["required"], "t"],
                )
            sides.append({keyword: branches})
        return sides

    def _object(self, depth, old_path, new_path):
        rng = self._rng
        old, new = ({"type": "object"} | one for one in self._alike([{}] * 20 + EXTRAS["object"]))
        for schema, others in zip(
            (old, new), self._alike([True, True, False, False, {"type": "string"}]), strict=True
        ):
            schema |= {"properties": {}, "required": [], "additionalProperties": others}
        for key in "ab":
            name = rng.choice([key, key, key.upper(), f"{key}.v", f"{key * 2}.v"])
            here, there = f"{old_path}{key}", f"{new_path}{name}"
            members = self._value(depth + 1, f"{here}.", f"{there}.")
            options = rng.choice([""] * 6 + [", unfit: omit", ", unfit: reject"])
            if members[0].get("type") == "integer" and rng.random() < 0.3:
                members, options = (members[0], {"type": "string"}), f"{options}, convert: digits"
            self.rules += [f"{{old: {here}, new: {there}{options}}}"] * (
                name != key or bool(options)
            )
            for schema, own, member, required in zip(
                (old, new), (key, name), members, self._alike([0, 1]), strict=True
            ):
                top, _, inner = own.partition(".")
                if inner:
                    member = {
                        "type": "object",
                        "properties": {inner: member},
                        "required": [inner] * rng.randrange(2),
                        "additionalProperties": rng.random() < 0.5,
                    }
                schema["properties"][top] = member
                schema["required"] += [top] * required
        if rng.random() < 0.3:
            new["properties"]["c"] = {"type": "integer"}
            self.rules.append(
                f"{{new: {new_path}c{rng.choice(['', ', default: 1', ', drop: false'])}}}"
            )
        holders = [one["properties"].get("a", {}) for one in (old, new)]
        if rng.random() < 0.4 and all(
            "properties" in one and "b" in one["properties"] for one in holders
        ):
            holders[0]["properties"]["m"] = new["properties"]["m"] = {"type": "integer"}
            self.rules.append(f"{{old: {old_path}a.m, new: {new_path}m}}")
        return old, new
