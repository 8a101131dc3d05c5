"""Each version of a page's tool takes its own arguments, in a real browser."""

import pytest
from werkzeug.exceptions import NotFound
from werkzeug.middleware.shared_data import SharedDataMiddleware

from tests.backends.typescript.test_webmcp import called, status_of, tools
from tests.support.browser import chromium
from tests.support.node import needs_node
from tests.support.project import Project
from tests.support.servers import serve_wsgi
from tests.support.tools import search_contracts
from tests.support.typescript import Bilingual

pytestmark = needs_node

PAGE = """
import { InvalidInput } from "./web/_runtime/errors.js";
import * as asked from "./web/asked/webmcp.js";
import * as found from "./web/found/webmcp.js";

function execute({ limit = 10, tags = [] }: { limit?: number; tags?: object[] }) {
  if (limit > 50) throw new InvalidInput("expected at most 50", "limit");
  if (tags.length) throw new InvalidInput("no such tag", "tags.0.name");
  return { count: limit };
}
const tool = { description: "", source: "3", execute };
await asked.registerTools({ ...tool, name: "search" });
await found.registerTools({ ...tool, name: "both", arguments: asked });
document.getElementById("status")!.textContent = "Ready.";
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    project = search_contracts(Project(tmp_path_factory.mktemp("page")))
    both = Bilingual(project)
    project.write("main.ts", PAGE)
    project.write("index.html", '<p id="status"></p><script type="module" src="main.js"></script>')
    project.write("package.json", {"type": "module"})
    for tool in (
        ["tsc", "--strict", "--noEmit", "--target", "es2022", "--module", "nodenext", "main.ts"],
        ["esbuild", "main.ts", "--bundle", "--format=esm", "--outfile=main.js"],
    ):
        done = both.tool(*tool)
        assert done.status == 0, done.said
    with (
        serve_wsgi(SharedDataMiddleware(NotFound(), {"/": str(project.root)})) as client,
        chromium("--enable-features=WebMCP") as browser,
    ):
        assert status_of(browser, str(client.base_url.join("index.html"))) == "Ready."
        yield browser


def test_each_version_lists_its_schema(page):
    script = """
    const tool = (await document.modelContext.getTools()).find((one) => one.name === "search_v1");
    return typeof tool.inputSchema === "string" ? JSON.parse(tool.inputSchema) : tool.inputSchema;
    """
    assert page.execute_script(script)["required"] == ["q"]
    assert tools(page)["both_v2"] == "Takes asked version 2. Answers in found version 1."


@pytest.mark.parametrize(
    ("name", "sent", "answer"),
    [
        ("search_v1", {"q": "a", "max": 3}, {"count": 3}),
        ("both_v1", {"q": "a", "max": 3}, {"n": 3}),
        ("both_v2", {"query": "a", "most": 3}, {"n": 3}),
        ("both_v3", {"query": "a", "limit": 3}, {"count": 3}),
    ],
)
def test_call_is_answered(page, name, sent, answer):
    assert called(page, name, sent) == answer


@pytest.mark.parametrize(
    ("name", "sent", "path"),
    [
        ("search_v1", {"q": "a", "max": "3"}, "max"),
        ("search_v1", {"q": "a", "max": 51}, "max"),
        ("both_v1", {"q": "a", "tags": [{"n": "x"}]}, "tags.0.n"),
        ("search_v3", {"query": "a", "max": 3}, "max"),
        ("search_v3", {"query": "a", "tags": [{"n": "x"}]}, "tags.0.n"),
    ],
)
def test_error_has_the_callers_names(page, name, sent, path):
    error = called(page, name, sent)["error"]
    assert (error["code"], error["message"].split(":")[0]) == ("invalid_input", path)
