"""Field notes: what they say, and what they add to the schema."""

from functools import partial

from schemashim.contract.api_paths import read_path
from schemashim.contract.cursor import Cursor
from schemashim.contract.lookup import require_alike, require_field
from schemashim.contract.model import Deprecation, Note
from schemashim.contract.spec import DigitsSpec, NoteSpec, Stability
from schemashim.runtime.paths import EACH
from schemashim.runtime.values import Object
from schemashim.schema.annotate import annotated
from schemashim.schema.digits import MAX_BOUND, digits_keywords
from schemashim.schema.kinds import DIGITS, FACT, KEY, MEANS, STABILITY, describe
from schemashim.schema.paths import FieldPath, are_nested, through_last_star
from schemashim.schema.places import every_field, occurrences, own_fields, position_of, shape_at
from schemashim.schema.shape import Schema, Shape

_BINDING = {DIGITS, MEANS}
"""The notes that later stages read from the schema, so they must reach a subschema."""


class NoteReader:
    """Reads the `fields:` of one version."""

    def __init__(self, place: Cursor, version: str, schema: Schema) -> None:
        self._place = place
        self._version = version
        self._schema = schema
        self._places: dict[FieldPath, Cursor] = {}
        self.notes: dict[FieldPath, Note] = {}
        self.copies: list[tuple[Cursor, FieldPath, FieldPath]] = []
        self.additions: list[tuple[FieldPath, Object]] = []

    def read(self, specs: dict[str, NoteSpec]) -> None:
        for text, spec in specs.items():
            path = read_path(text, self._schema)
            place = self._place / text
            original = specs.get(spec.same_as or "")
            # A copy always has its original's fact, so repeating that fact is not a duplicate.
            repeats = original is not None and original.fact == spec.fact
            own = spec.model_copy(update={"fact": None}) if repeats else spec
            if shape := require_field(place.at_key, path, self._schema, self._version):
                self._read_note(place, path, shape, own)
        self._read_schema_keywords()
        for note in self.notes.values():
            if note.same_as in self.notes and self.notes[note.same_as].same_as:
                message = f"{note.same_as} is itself a copy"
                self._place.findings.add(
                    note.position, "invalid_spec", message, "Name the original."
                )

    def _read_note(self, place: Cursor, path: FieldPath, shape: Shape, spec: NoteSpec) -> None:
        remarks = {FACT: spec.fact, MEANS: spec.means, STABILITY: spec.stability}
        keywords: Object = {key: value for key, value in remarks.items() if value}
        deprecated = None
        if spec.deprecated:
            use = read_path(spec.deprecated.use, self._schema) if spec.deprecated.use else None
            if use:
                require_field(place / "deprecated" / "use", use, self._schema, self._version)
            deprecated, keywords["deprecated"] = Deprecation(use, spec.deprecated.removed_in), True
        elif shape.annotation("deprecated"):
            deprecated = Deprecation()
        if spec.key:
            require_field(place / "key", path.child(EACH, spec.key), self._schema, self._version)
            keywords[KEY] = spec.key
        if spec.digits:
            keywords |= _digits(place / "digits", shape, spec.digits)
        self.additions.append((path, keywords))
        self._places[path] = place.at_key

        places = occurrences(self._schema, path)
        if spec.fact and (len(places) != 1 or spec.fact in {n.fact for n in self.notes.values()}):
            message = f"the fact {spec.fact} is at more than one place in version {self._version}"
            (place / "fact").refuse(message, "Give it to one path from the root.")
            return
        original = self._original(place / "same_as", path, spec.same_as)
        stability = spec.stability or _stability(shape)
        for at in places:
            self.notes[at] = Note(
                at,
                lambda: place.at_key.position,
                spec.fact,
                spec.means,
                original,
                stability,
                deprecated,
                spec.key or shape.annotation(KEY),
            )

    def _original(self, place: Cursor, path: FieldPath, text: str | None) -> FieldPath | None:
        if text is None:
            return None
        original = FieldPath.parse(text)
        source = require_field(place, original, self._schema, self._version)
        scope = through_last_star(path.steps)
        if source is None:
            return None
        if (
            path.definition
            or original.definition
            or scope != through_last_star(original.steps)
            or are_nested(path.steps, original.steps)
        ):
            message = f"{path} cannot be a copy of {original}"
            place.refuse(message, "Name two separate paths from the root, in the same element.")
            return None
        self.copies.append((place, path, original))
        return original

    def annotate(self) -> Schema:
        """Return the schema with the notes added, and check each copy against its original."""
        schema = annotated(self._schema, self.additions)
        for path, keywords in self.additions:
            shape = shape_at(schema, path)
            if shape and any(shape.annotation(key) is None for key in keywords.keys() & _BINDING):
                message = f"{path} has no subschema of its own, to which this note could apply"
                self._places[path].refuse(message, "Describe it under `properties` or `items`.")
        for place, *paths in self.copies:
            one, other = ((path, shape_at(schema, path) or schema.root) for path in paths)
            require_alike(place, one, other)
        return schema

    def _read_schema_keywords(self) -> None:
        """Make notes from the schema's own keywords for deprecation, stability and a list's key."""
        schema = self._schema
        if not any(map(_is_noted, schema.all_nodes())):
            return
        fields = own_fields(schema.root, _is_noted) if schema.is_api else every_field(schema.root)
        for steps, shape in fields:
            path, stability = FieldPath(steps), _stability(shape)
            deprecated = Deprecation() if shape.annotation("deprecated") else None
            key = shape.annotation(KEY)
            if path not in self.notes and (deprecated or key or stability != "stable"):
                locate = partial(position_of, shape, self._place.position)
                self.notes[path] = Note(
                    path, locate, stability=stability, deprecated=deprecated, key=key
                )


def _is_noted(node: Object) -> bool:
    return bool(node.get("deprecated")) or STABILITY in node or KEY in node


def _stability(shape: Shape) -> Stability:
    tier: Stability = shape.annotation(STABILITY)
    return tier if tier in ("experimental", "private") else "stable"


def _digits(place: Cursor, shape: Shape, spec: DigitsSpec) -> Object:
    if shape.kinds - {"null"} != {"string"}:
        message = f"digits is for a string, and this field is {describe(shape.kinds)}"
        place.refuse(message, "Remove the note.", "type_mismatch")
    elif spec.max is not None and spec.max < spec.min:
        place.refuse("max is less than min", "Correct the bounds.")
    elif max(abs(spec.min), abs(spec.max or 0)) > MAX_BOUND:
        place.refuse("a bound may have at most 100 digits", "Leave it out.")
    else:
        return digits_keywords(spec.min, spec.max, spec.leading_zeros)
    return {}
