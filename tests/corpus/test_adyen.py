"""Four real APIs, drafted with --accept and tried on the examples in their own documents."""

from collections import Counter
from itertools import pairwise

import jsonschema
import pytest

from tests.corpus.data import DATA, read
from tests.support.project import Project, exactly, outcome_of

pytestmark = [
    pytest.mark.skipif(not DATA.exists(), reason="needs the shared data"),
    pytest.mark.xdist_group("adyen"),
]

APIS = {
    "checkout": "CheckoutService",
    "transfer": "TransferService",
    "fund": "FundService",
    "webhooks": "BalancePlatformTransferNotification",
}


class Document:
    """Read here, and not by the code under test."""

    def __init__(self, path):
        self.data = read(path)
        self.version = self.data["info"]["version"]
        self._validator = jsonschema.Draft202012Validator(self.data)
        self.bodies = {}
        for url, item in self.data.get("paths", {}).items():
            for method, operation in item.items():
                name = f"{method.upper()} {url}"
                self._add(name, operation.get("requestBody", {}))
                for status, response in operation["responses"].items():
                    self._add(f"{name} {status}", response)
        for name, item in self.data.get("webhooks", {}).items():
            self._add(f"webhook {name}", item["post"]["requestBody"])

    def _add(self, name, message):
        if "schema" in (body := message.get("content", {}).get("application/json", {})):
            self.bodies[name] = body

    def counterpart(self, name):
        """Transfers answered 200 at first, and then 202."""
        names = (name, name.replace(" 202", " 200"))
        return next((one for one in names if one in self.bodies), None)

    def is_valid(self, name, payload):
        return self._validator.evolve(schema=self.bodies[name]["schema"]).is_valid(payload)

    def examples(self, name):
        shared = self.data["components"].get("examples", {})
        found = {
            key: (shared[one["$ref"].rpartition("/")[2]] if "$ref" in one else one)["value"]
            for key, one in self.bodies[name].get("examples", {}).items()
        }
        return {key: one for key, one in found.items() if self.is_valid(name, one)}


def files(api):
    return sorted((DATA / "adyen").glob(f"{APIS[api]}-*.json"))


@pytest.fixture(scope="module")
def drafted(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("adyen"))
    for api in APIS:
        done = project.run("draft", api, *files(api), "--accept")
        assert done.status == 0, done.said
    return project.generate()


def adapted(contract, name, payload, source, target):
    """The body, or the error as text."""
    is_response = name.count(" ") == 2
    key, rest = ("body", {}) if is_response else ("request", {"query": {}})
    message = {key: payload, "header": {}} | rest
    found = outcome_of(contract.adapt, message, to=target.version, source=source.version, type=name)
    return found if isinstance(found, str) else found[key]


def test_examples_come_through_valid_or_are_openly_rejected(drafted):
    package, total = drafted.package(), Counter()
    for api in APIS:
        counts = Counter()
        for old, new in pairwise(map(Document, files(api))):
            requests = [name for name in old.bodies if name.count(" ") == 1 and name[0] != "w"]
            others = [name for name in new.bodies if name.count(" ") == 2 or name[0] == "w"]
            trips = [(name, old, new) for name in requests] + [(name, new, old) for name in others]
            for name, source, target in trips:
                if not (theirs := target.counterpart(name)):
                    continue
                for title, payload in source.examples(name).items():
                    result = adapted(getattr(package, api), name, payload, source, target)
                    where = api, source.version, name, title, result
                    is_same = exactly(target.examples(theirs).get(title)) == exactly(payload)
                    counts.update(examples=1, same=is_same)
                    if isinstance(result, str):
                        assert result.startswith(("unrepresentable", "contract_mismatch")), where
                        print("rejected:", *where)
                    else:
                        assert target.is_valid(theirs, result), where
                        counts.update(
                            through=1, exact=is_same and exactly(result) == exactly(payload)
                        )
        print(api, dict(counts))
        assert counts["through"]
        total += counts
    print("all", dict(total))
    assert total["examples"] > 500
    assert total["through"] >= 0.9 * total["examples"]
    assert total["exact"] >= 0.95 * total["same"]


def test_second_draft_finds_nothing_to_add(drafted):
    before = drafted.read("specs/transfer/contract.yaml")
    assert drafted.run("draft", "transfer", "--accept").status == 0
    assert drafted.read("specs/transfer/contract.yaml") == before


@pytest.mark.parametrize(
    ("api", "rule"),
    [
        ("checkout", "{old: FraudCheckResultWrapper.FraudCheckResult, new: FraudCheckResult}"),
        ("transfer", "{old: Transaction.accountHolderId, new: Transaction.accountHolder.id"),
        ("transfer", '{old: "POST /transfers 200", new: "POST /transfers 202"}'),
        ("transfer", "{old: CounterpartyInfo, new: CounterpartyInfoV3}"),
        ("fund", "{old: AmountWrapper.Amount, new: Amount}"),
    ],
)
def test_real_moves_are_found(drafted, api, rule):
    assert rule in drafted.read(f"specs/{api}/contract.yaml")
