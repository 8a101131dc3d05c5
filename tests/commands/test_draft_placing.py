"""Where `draft` puts a new rule."""

from tests.support.project import obj

RULES = """
      # About the address.
      - {new: address.floor}
      - {new: total.tax}"""


def test_new_rule_stands_beside_those_of_its_type(project):
    old = obj(address=obj(street="string"), total=obj(net="integer"))
    new = obj(
        address=obj(street="string", floor="integer", door="string"),
        total=obj(net="integer", tax="integer"),
    )
    done = project.pair(old, new, RULES).run("draft", "sample", "--accept")
    assert done.status == 0, done.said
    assert (
        "      # About the address.\n"
        "      - {new: address.floor}\n"
        "      - {field: address.door}\n"
        "      - {new: total.tax}\n"
    ) in project.read("specs/sample/contract.yaml")
