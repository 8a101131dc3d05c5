"""The output grows with the changes, and not with the schemas or the versions."""

from pathlib import Path

import pytest

from schemashim import runtime
from tests.support.project import obj

MONEY = obj(["amount"], amount="integer", currency="string")


def shop(money=MONEY, resources=40):
    fields = {f"field_{n}": "string" for n in range(20)}
    types = {
        f"Resource{n}": obj(total={"$ref": "#/$defs/Money"}, **fields, **{f"own_{n}": "integer"})
        for n in range(resources)
    }
    root = obj(**{name.lower(): {"$ref": f"#/$defs/{name}"} for name in types})
    return root | {"$defs": types | {"Money": money}}


def generated(project, names, rules="[]", **schemas):
    versions = ", ".join(f"'{n}': {{schema: {name}.json}}" for n, name in enumerate(names))
    hops = ", ".join(
        f"{{old: '{n}', new: '{n + 1}', rules: {rules if names[n] != names[n + 1] else '[]'}}}"
        for n in range(len(names) - 1)
    )
    project.contract(f"versions: {{{versions}}}\nmappings: [{hops}]", **schemas).generate()
    return python_of(project)


def python_of(project):
    files = project.snapshot("generated").items()
    return "".join(text.decode() for name, text in files if name.endswith(".py"))


def test_unchanged_version_adds_under_100_lines(project):
    two, three = (generated(project, names, a=shop()) for names in ("aa", "aaa"))
    assert 0 < three.count("\n") - two.count("\n") < 100


@pytest.mark.slow
def test_unchanged_version_adds_under_100_lines_of_typescript(project):
    def lines(names):
        generated(project, names, a=shop())
        assert project.run("generate", "--typescript", "web").status == 0
        return b"".join(project.snapshot("web").values()).count(b"\n")

    assert 0 < lines("aaa") - lines("aa") < 100


def test_message_that_only_hands_its_body_on_has_no_function(project):
    adapters = project.copy_example("shop").generate().snapshot("generated/shop/adapters")
    code = b"".join(adapters.values()).decode()
    assert 'in_part("body", _order)' in code
    assert '["body"]' not in code


def test_shared_type_is_one_class_and_one_helper_for_each_change(project):
    renamed = obj(["minor"], minor="integer", currency="string")
    rules = "[{old: '#/$defs/Money.amount', new: '#/$defs/Money.minor'}]"
    code = generated(project, "aabb", rules, a=shop(resources=8), b=shop(renamed, resources=8))
    assert code.count("class Money(") == 2
    assert code.count("def _money(") == 2


def test_helper_in_a_circle_of_types_is_written_once(project):
    def circle(key):
        node = {"$ref": "#/$defs/Node"}
        maybe = {"anyOf": [node, {"type": "string"}]}
        return obj(a=node, b=maybe) | {"$defs": {"Node": obj(c=node, d=maybe, **{key: "string"})}}

    rules = "[{old: '#/$defs/Node.x', new: '#/$defs/Node.y'}]"
    code = generated(project, "ab", rules, a=circle("x"), b=circle("y"))
    assert code.count('new["y"] = new.pop("x")') == 1


def test_package_carries_only_the_modules_that_it_imports(quote_project):
    code = python_of(quote_project.generate())
    assert "def int_to_digits(" in code
    assert not any(name in code for name in ("class Producer", "AsgiDriver", "def flatten("))


def test_runtime_is_copied_whole_whatever_the_schemas_say(quote_project):
    copies = quote_project.generate().snapshot("generated/_runtime")
    source = Path(runtime.__file__).parent
    assert "generated/_runtime/contract.py" in copies
    for name, copy in copies.items():
        assert copy.partition(b"\n")[2] == (source / name.split("/", 2)[2]).read_bytes()
