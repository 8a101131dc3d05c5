from typing import Any

Object = dict[str, Any]


def weigh(new: Object, old: Object) -> Object:
    return new | {"large": old.get("sum", 0) > 100}


def shorten(new: Object, old: Object) -> Object:
    return new | {"last": old["number"] % 100} if "number" in old else new


def rank(new: Object, old: Object) -> Object:
    for place, award in enumerate(new["awards"], 1):
        award["rank"] = place
    return new | {"total": sum(award.get("sum", 0) for award in old["awards"])}
