"""Histories of schemas that grow in one respect each. In each, a field is renamed."""

from functools import wraps

from tests.support.project import obj

FAMILIES = {}


def ref(number):
    return {"$ref": f"#/$defs/Type{number}"}


def defined(root, types):
    return root | {"$defs": {f"Type{number}": one for number, one in enumerate(types)}}


def family(title):
    """Of a function from a size and the field's name to one version."""

    def register(version):
        FAMILIES[title] = wraps(version)(
            lambda size: [version(size, key) for key in ("zip_code", "zipCode")]
        )
        return version

    return register


def leaf(key):
    return obj([key], **{key: "string"})


@family("fields of one object")
def wide(size, key):
    return obj([key], **{f"field_{n}": "string" for n in range(size)}, **{key: "string"})


@family("definitions that each refer twice to the next")
def doubling(size, key):
    types = [obj(left=ref(n + 1), right=ref(n + 1)) for n in range(size)]
    return defined(obj(top=ref(0)), [*types, leaf(key)])


@family("definitions that each are a list or a map of the next")
def forking(size, key):
    def either(inner):
        of_lists = {"type": "array", "items": inner}
        return {"anyOf": [of_lists, {"type": "object", "additionalProperties": inner}]}

    return defined(obj(top=ref(0)), [*(either(ref(n + 1)) for n in range(size)), leaf(key)])


@family("types that refer to each other")
def circle(size, key):
    types = [
        obj(
            next=ref((n + 1) % size),
            far=ref(n * 7 % size),
            address=ref(size),
            **{f"f{n}": "string"},
        )
        for n in range(size)
    ]
    return defined(obj(top=ref(0)), [*types, leaf(key)])


@family("branches of a tagged union")
def branches(size, key):
    types = [obj(["kind"], kind={"const": f"k{n}"}, address=ref(size)) for n in range(size)]
    return defined(obj(top={"oneOf": [*map(ref, range(size))]}), [*types, leaf(key)])


def versions(size):
    names = ("zip_code", "zipCode")
    return [wide(10, names[number % 2]) for number in range(size)]


FAMILIES["versions"] = versions


def written(project, history):
    return [project.write(f"{n + 1}.json", one).name for n, one in enumerate(history)]


def commands(files):
    """The commands of a contract's life by name, in order, each with the status that it ends in."""
    return {
        "diff": (["diff", *files[:2]], 1),
        "draft": (["draft", "sample", *files, "--accept"], 0),
        "generate": (["generate"], 0),
        "changelog": (["changelog"], 0),
        "report": (["report"], 0),
    }
