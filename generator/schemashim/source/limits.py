"""Limits on the files that the toolkit reads. The payload limits are in `runtime.decoding`."""

MAX_JSON_BYTES = 16 * 1024 * 1024
MAX_YAML_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 128
MAX_YAML_VALUES = 1_000_000
"""The values in a YAML file, counted with every alias expanded."""
MAX_UNION_VARIANTS = 512
"""The ways to choose among the nested `oneOf` and `anyOf` branches of one value."""
MAX_REPEATED_REFERENCES = 10_000
"""The references followed to validate one value. Nested `allOf`s can double them at each level."""
MAX_ANNOTATION_DEPTH = 16
"""The levels of lists and maps in one type annotation."""
MAX_FORKS = 4
"""The levels in one annotation that may be either a list or a map. Each doubles its length."""
MAX_NOTED_PLACES = 20_000
"""The fields to search for uses of a definition that has a note."""
MAX_REPORTED_DEPTH = 32
"""The steps in the path of a field that the report lists."""
