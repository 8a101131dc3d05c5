"""As `evolving`, with conditions, carried keys, flattened lists and shared definitions."""

import re

from tests.support.evolving import Evolution

TEXT, WHOLE = {"type": "string"}, {"type": "integer"}


class FurtherEvolution(Evolution):
    def __init__(self, rng):
        self._definitions = [{}, {}]
        super().__init__(rng)
        self.old["$defs"], self.new["$defs"] = self._definitions

    def _value(self, depth, old_path, new_path):
        draw = self._rng.random()
        if depth < 3 and draw < 0.15 and not self._definitions[0]:
            return self._shared(depth)
        if draw < 0.3 and self._definitions[0].get("D"):
            return {"$ref": "#/$defs/D"}, {"$ref": "#/$defs/D"}
        return super()._value(depth, old_path, new_path)

    def _shared(self, depth):
        self._definitions[0]["D"] = None
        first = len(self.rules)
        pair = self._object(depth + 1, "<", "<")
        self.rules[first:] = [_anchored(rule) for rule in self.rules[first:]]
        self._definitions[0]["D"], self._definitions[1]["D"] = pair
        return {"$ref": "#/$defs/D"}, {"$ref": "#/$defs/D"}

    def _object(self, depth, old_path, new_path):
        old, new = super()._object(depth, old_path, new_path)
        change = self._rng.choice([self._conditional, self._carried, self._flattened, self._unfit])
        if self._rng.random() < 0.5:
            change(old, new, old_path, new_path)
        return old, new

    def _conditional(self, old, new, old_path, new_path):
        old["properties"] |= {"k": {"enum": ["p", "q", "r"]}, "n": WHOLE}
        new["properties"] |= {"k": {"enum": ["p", "q", "r"]}, "p": WHOLE, "q": TEXT}
        old["required"] += ["k"] * self._rng.randrange(2)
        self.rules += [
            f"{{old: {old_path}n, new: {new_path}p, when: {{k: p}}}}",
            f"{{old: {old_path}n, new: {new_path}q, convert: digits, when: {{k: q}}}}",
        ]

    def _carried(self, old, new, old_path, new_path):
        declaring, other = self._rng.sample([old, new], 2)
        if other["additionalProperties"] is not False:
            declaring["properties"]["other"] = self._rng.choice([TEXT, WHOLE])
            self.rules += [f"{{old: {old_path}other, new: {new_path}other, undeclared: true}}"]

    def _flattened(self, old, new, old_path, new_path):
        cells = [{"type": "array", "items": {"properties": {key: WHOLE}}} for key in "xX"]
        sheet = {"properties": {"l": cells[0]}, "required": ["l"] * self._rng.randrange(2)}
        sheet |= self._rng.choice([{}, {"type": "object"}, {"additionalProperties": False}])
        old["properties"]["s"], new["properties"]["l"] = {"type": "array", "items": sheet}, cells[1]
        lossy = self._rng.choice(["false", "true"])
        self.rules += [
            f"{{old: {old_path}s.*.l, new: {new_path}l, convert: flatten, lossy: {lossy}}}",
            f"{{old: {old_path}s.*.l.*.x, new: {new_path}l.*.X}}",
        ]

    def _unfit(self, old, new, old_path, new_path):
        old["properties"]["e"] = {"enum": ["a", "b"], "default": "a"}
        new["properties"]["e"] = {"enum": ["a", "b", "c", None], "default": "b"}
        self.rules += [
            f"{{old: {old_path}e, new: {new_path}e, unfit: {{use: b}}, defaults: write}}"
        ]


def _anchored(rule):
    """With each path that starts with `<` quoted, and starting at the definition."""
    return re.sub(r"<([\w.*]+)", r'"#/$defs/D.\1"', rule)
