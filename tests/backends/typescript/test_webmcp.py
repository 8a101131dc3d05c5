"""The example page, in a real browser with its own WebMCP and under a strict content policy."""

import json
import shutil

import pytest
import yaml
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait
from werkzeug.exceptions import NotFound
from werkzeug.middleware.shared_data import SharedDataMiddleware

from generated import user
from tests.support.browser import chromium
from tests.support.node import needs_node
from tests.support.project import REPOSITORY, Project
from tests.support.servers import serve_wsgi
from tests.support.typescript import Bilingual

pytestmark = needs_node

ORDER = {"sku": "SYN-1", "quantity": 1}
USER = {"id": 42, "name": "A", "email": "a@example.com", "status": "active"}
FOR_THE_TESTS = """
import * as quote from "./web/quote/index.js";
import { registerTools } from "./web/user/webmcp.js";

// Made by the page, since the driver's own scripts are exempt from the policy.
let mayEval = true;
try { new Function(""); } catch { mayEval = false; }
Object.assign(window, { quote, registerTools, mayEval });
await import("./main.js");
"""
CALL = """
const [name, input] = arguments;
const tool = (await document.modelContext.getTools()).find((one) => one.name === name);
return document.modelContext.executeTool(tool, input);
"""


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("page")).copy_example("quote").copy_example("user")
    project.edit("specs/user/contract.yaml", "integrations: [", "integrations: [webmcp, ")
    both = Bilingual(project)
    shutil.copy(REPOSITORY / "examples/web/index.html", project.root)
    main = (REPOSITORY / "examples/web/main.ts").read_text()
    project.write("main.ts", main.replace("./generated/", "./web/"))
    project.write("page.ts", FOR_THE_TESTS)
    project.write("package.json", {"type": "module"})
    for tool in (
        ["tsc", "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "main.ts"],
        ["esbuild", "main=page.ts", "--bundle", "--splitting", "--format=esm", "--outdir=dist"],
    ):
        done = both.tool(*tool)
        assert done.status == 0, done.said
    with serve_wsgi(SharedDataMiddleware(NotFound(), {"/": str(project.root)})) as client:
        yield str(client.base_url.join("index.html"))


def status_of(browser, address):
    browser.get(address)
    return WebDriverWait(browser, 60).until(lambda _: browser.find_element(By.ID, "status").text)


@pytest.fixture(scope="module")
def page(address):
    with chromium("--enable-features=WebMCP") as browser:
        assert status_of(browser, address) == "Registered quote_v1, quote_v2, quote_v3."
        yield browser


def called(page, name, arguments):
    return json.loads(page.execute_script(CALL, name, arguments))


def tools(page):
    script = (
        "return (await document.modelContext.getTools()).map((one) => [one.name, one.description])"
    )
    return dict(page.execute_script(script))


def test_browser_has_the_api_itself_and_allows_no_eval(page):
    assert "[native code]" in page.execute_script("return `${document.modelContext.registerTool}`")
    assert page.execute_script("return window.mayEval") is False
    assert tools(page)["quote_v2"].endswith("with tax.\n\nAnswers in quote version 2.")


@pytest.mark.parametrize(
    ("version", "total"),
    [(1, {"price_minor": 1500}), (2, {"amount_minor": 1500}), (3, {"amount_minor": "1500"})],
)
def test_each_tool_gives_the_total_in_its_own_shape(page, version, total):
    shared = {"schema_version": version, "sku": "SYN-1", "currency": "USD"}
    assert called(page, f"quote_v{version}", ORDER) == shared | total


@pytest.mark.parametrize(
    "change", [{"quantity": 0}, {"quantity": "1"}, {"quantity": True}, {"sku": "x"}, {"more": 1}]
)
def test_bad_input(page, change):
    answer = called(page, "quote_v3", ORDER | change)
    assert (answer["ok"], answer["error"]["code"]) == (False, "invalid_input")
    assert answer["error"]["message"].startswith(f"{next(iter(change))}: ")


def test_matrix_with_the_stubs_as_consumers(page):
    contract = yaml.safe_load((REPOSITORY / "specs/quote/contract.yaml").read_bytes())
    case = contract["cases"]["one_item"]
    live = [page.execute_script(CALL, f"quote_v{version}", ORDER) for version in "123"]
    fixed = {name: json.dumps(one.get("payload")) for name, one in case["outputs"].items()}
    adapted = page.execute_script("return JSON.stringify(quote.v2ToV1(arguments[0]))", live[1])
    outputs = [live[0], fixed["v1_availability"], *live[1:], fixed["v1_without_tax"], adapted]
    script = (
        "try { return quote.consumers[arguments[0]](arguments[1]) } catch (e) { return e.code }"
    )

    def letter(consumer, output):
        answer = page.execute_script(script, consumer, output)
        if isinstance(answer, dict):
            return "C" if answer == case["facts"] else "S"
        return "R" if answer == "contract_mismatch" else "E"

    consumers = ["oldExact", "oldTolerant", "newInteger", "newString"]
    rows = ["".join(letter(consumer, output) for consumer in consumers) for output in outputs]
    assert rows == ["CCRR", "RCRR", "RRCR", "RRRC", "SSRR", "CCRR"]


def test_envelopes_are_those_of_python_and_tools_go_together(page):
    register = """
    window.stop = new AbortController();
    const execute = (input) => input;
    const tool = { name: arguments[0], description: "", source: "1.0.0", toolVersion: "7", execute };
    return registerTools({ ...tool, signal: stop.signal }).catch((error) => error.name);
    """
    names = ["user_v1_0_0", "user_v1_1_0", "user_v2_0_0", "user_v3_0_0"]
    assert page.execute_script(register, "user") == {"supported": True, "names": names}
    for name, version in zip(names, user.VERSIONS, strict=True):
        assert called(page, name, USER) == user.respond(USER, "1.0.0", version, tool_version="7")
    assert called(page, names[1], {})["error"]["code"] == "contract_mismatch"
    page.execute_script("stop.abort()")
    taken = "{name: 'late_v2_0_0', description: 'x', execute() {}}"
    page.execute_script(f"await document.modelContext.registerTool({taken})")
    assert page.execute_script(register, "late") == "InvalidStateError"
    assert [*tools(page)] == ["late_v2_0_0", "quote_v1", "quote_v2", "quote_v3"]


def test_browser_without_the_api(address):
    with chromium("--disable-features=WebMCP") as browser:
        assert status_of(browser, address) == "This browser has no WebMCP."
