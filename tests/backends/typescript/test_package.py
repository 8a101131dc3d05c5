"""The example contracts' TypeScript, as a consumer uses it."""

import json
import random
import shutil
import sys

import pytest

from tests.support.node import FOLDER, needs_node
from tests.support.project import REPOSITORY, Project
from tests.support.typescript import Bilingual, Call

pytestmark = [needs_node, pytest.mark.xdist_group("typescript package")]


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("examples"))
    shutil.copytree(REPOSITORY / "specs", project.root / "specs")
    return Bilingual(project)


def test_package_names_the_validator_that_is_tested(both):
    tested = json.loads((FOLDER / "package.json").read_bytes())["dependencies"]
    needed = json.loads(both.project.read("web/package.json"))["dependencies"]
    assert needed == {"ata-validator": tested["ata-validator"]}


@pytest.mark.slow
def test_vectors_pass_in_each_language_until_its_adapter_is_wrong(both):
    project = both.project
    runs = {
        "web/quote/adapters/v2_to_v1.ts": ("old.amount_minor", ["npm", "test", "--prefix", "web"]),
        "generated/quote/adapters/v2_to_v1.py": (
            'old["amount_minor"]',
            [sys.executable, "-B", "-m", "pytest", "-q", "generated/quote/test_rules.py"],
        ),
    }
    for file, (amount, command) in runs.items():
        done = project.spawn(*command)
        assert done.status == 0, done.said
        project.edit(file, amount, f"{amount} + 1")
        done = project.spawn(*command)
        project.edit(file, f"{amount} + 1", amount)
        assert done.status == 1
        assert "price_minor" in done.said


def test_tsc_knows_each_versions_fields(both):
    source = """
    import { adapt, checkV3, consumers, parse, parseV2, parseV3 } from "./web/quote/index.js";
    import * as shop from "./web/shop/index.js";
    const totals: number[] = [parseV3("").amount_minor, adapt("", { to: "1" }).price_minor];
    totals.push(consumers.newString("").payable_total, checkV3("").amount_minor.length);
    totals.push(shop.parse("", { source: "2025-09-01", type: "Money" }).amount_minor);
    const any = parse("");
    if (any.schema_version === 1) totals.push(any.price_minor);
    parseV2("").price_minor;
    shop.adapt("", { to: "2024-01-15", source: "2025-09-01", type: "Money" }).amount_minor;
    """
    both.project.write("consumer.mts", source.lstrip("\n"))
    options = ["--strict", "--noEmit", "--target", "es2022", "--module", "nodenext"]
    errors = both.tool("tsc", *options, "consumer.mts").stdout.splitlines()
    assert [line.partition(",")[0] for line in errors] == ["consumer.mts(8", "consumer.mts(9"]
    assert "'price_minor' does not exist on type 'QuoteV2'" in errors[0]


def test_bundle_has_one_contract(both):
    both.project.write(
        "entry.ts", 'export * from "./web/index.js"; export * from "./web/quote/index.js";'
    )
    bundle = both.tool("esbuild", "entry.ts", "--bundle", "--external:ata-validator").stdout
    assert "price_minor" in bundle
    assert "web/user" not in bundle
    assert "web/shop" not in bundle


def test_examples_on_drawn_payloads(both):
    rng = random.Random(1)
    calls = [call for name in ("quote", "user") for call in both.drawn_calls(name, rng, 12)]
    lone = {"id": 1, "full_name": "A", "name": "B", "email_address": "a@b.c", "status": "active"}
    calls.append(Call("user", "parse", lone, {"source": "1.1.0"}))
    calls.append(Call("user", "check", {}, {"source": "9"}))
    calls.append(Call("shop", "check", {}, {"source": "2024-01-15", "type": "constructor"}))
    both.assert_same([*calls, *both.drawn_calls_of_api("shop", rng, 3)])


def test_reader(both):
    script = """
    import { ContractError } from "./web/index.js";
    import { Reader } from "./web/user/index.js";
    const data = { id: 1, name: "A", email: "a@example.com", status: "active" };
    const good = { ok: true, meta: { schema_version: "1.0.0" }, data, warnings: [{ code: "OLD", message: "m" }] };
    const reader = new Reader({ onWarning: (warning) => console.log(warning) });
    const failure = { ok: false, error: { code: "gone" } };
    const other = { ...good, meta: { schema_version: "3.0.0" } };
    for (const response of [good, JSON.stringify(good), { ...good, data: { ...data, id: "1" } }, other, failure, data, []]) {
      try { console.log(reader.read(response).id, reader.version); }
      catch (e) { console.log(e instanceof ContractError, e.code, e.path || "-"); }
    }
    """
    assert both.script(script).splitlines() == [
        "{ code: 'OLD', message: 'm' }",
        "1 1.0.0",
        "1 1.0.0",
        "true contract_mismatch data.id",
        "true version_changed -",
        "true tool_error -",
        "true unsupported_version meta.schema_version",
        "true contract_mismatch -",
    ]
