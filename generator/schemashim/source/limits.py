"""Limits on the files that the toolkit reads. The payload limits are in `runtime.decoding`."""

MAX_JSON_BYTES = 16 * 1024 * 1024
MAX_YAML_BYTES = 4 * 1024 * 1024
MAX_DEPTH = 128
MAX_YAML_VALUES = 1_000_000
"""Counted with every alias expanded."""
MAX_UNION_VARIANTS = 512
"""The ways to choose among the nested `oneOf` and `anyOf` branches of one value."""
MAX_REPEATED_REFERENCES = 10_000
"""For one value. They double at each definition that refers to the next twice, as by `allOf`."""
MAX_ANNOTATION_DEPTH = 16
"""The levels of lists and maps in one annotation."""
MAX_FORKS = 4
"""Those of them that are "a list or a map of", each of which doubles its length."""
MAX_NOTED_PLACES = 20_000
"""The fields that are searched for the uses of a definition which has a note."""
MAX_REPORTED_DEPTH = 32
"""The steps in the path of a field that the report lists."""
