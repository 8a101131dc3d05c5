"""Each valid instance of the JSON Schema Test Suite reaches both official MCP clients."""

import json
import sys

from schemashim.compiler.project import compiled_contracts
from schemashim.runtime.integrations.mcp_schema import listed_schema
from schemashim.source.findings import Refused
from tests.corpus.data import DATA
from tests.support.node import FOLDER, needs_node
from tests.support.servers import over_mcp

SERVER = """
    import json
    from mcp.server.mcpserver import MCPServer
    from mcp.server.mcpserver.tools import Tool
    from mcp.types import CallToolResult

    def echo(text: str):
        data = json.loads(text)
        return CallToolResult(content=[], structured_content=data if type(data) is dict else {"result": data})

    tools = []
    for name, schema in json.load(open("listed.json")).items():
        tools.append(Tool.from_function(echo, name, structured_output=False))
        tools[-1].fn_metadata.output_schema = schema
    MCPServer("suite", tools=tools).run("stdio")
"""


def groups():
    for draft, dialect in ("draft7", "draft-07"), ("draft2020-12", "2020-12"):
        for file in sorted((DATA / "test-suite" / draft).glob("*.json")):
            for index, group in enumerate(json.loads(file.read_bytes())):
                yield f"{draft}_{file.stem}_{index}".replace("-", "_"), dialect, group


@needs_node
def test_no_valid_result_is_rejected(project):
    listed, calls = {}, []
    for name, dialect, group in groups():
        if "localhost:1234" in json.dumps(group["schema"]):
            continue
        text = f"dialect: {dialect}\nversions: {{'1': {{schema: a.json}}}}"
        project.contract(text, name, a=json.dumps(group["schema"]).encode())
        try:
            [planned] = compiled_contracts(project.root / "specs", name)
        except Refused:
            continue
        listed[name] = listed_schema(planned.contract.versions["1"].schema.document)
        calls += [
            (name, {"text": json.dumps(one["data"])}) for one in group["tests"] if one["valid"]
        ]
    project.write("listed.json", listed)
    project.write("server.py", SERVER)
    print(f"{len(listed)} schemas, {len(calls)} results")
    assert len(calls) > 1000

    _, results = over_mcp(["server.py"], project.root, calls)
    assert not any(result.is_error for result in results)
    client = FOLDER / "mcp_client.js"
    done = project.spawn("node", client, sys.executable, "server.py", stdin=json.dumps(calls))
    assert done.status == 0, done.said
    assert [
        (call, one) for call, one in zip(calls, done.json, strict=True) if "rejected" in one
    ] == []
