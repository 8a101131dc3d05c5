from typing import Any

# The class that newer workers name, and the tag by which older ones know it.
TAGS = {
    "builtins.tuple": "tuple",
    "datetime.datetime": "datetime",
    "datetime.timedelta": "timedelta",
    "pendulum.datetime.DateTime": "datetime",
}


def tagged(value: Any) -> Any:
    """The arguments of a resumed task, with a tag on each object. It knows only the classes above."""
    if isinstance(value, list):
        return [tagged(item) for item in value]
    if not isinstance(value, dict) or "__type" in value:
        return value
    if "__classname__" not in value:
        return {"__type": "dict", "__var": {key: tagged(item) for key, item in value.items()}}
    if value["__classname__"] not in TAGS:
        raise ValueError("older workers have no tag for this class")
    tag, data = TAGS[value["__classname__"]], value["__data__"]
    return {"__type": tag, "__var": data["timestamp"] if tag == "datetime" else tagged(data)}


def as_it_is(value: Any) -> Any:
    """Newer workers read the tags too."""
    return value
