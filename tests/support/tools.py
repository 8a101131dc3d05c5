"""The contracts of a search tool, whose arguments change twice and whose result changes once."""

from tests.support.project import obj

ARGUMENTS = """
role: request
integrations: [mcp, webmcp]
versions: {"1": {schema: a.json}, "2": {schema: b.json}, "3": {schema: c.json}}
mappings:
  - {old: "1", new: "2", rules: [{old: q, new: query}, {old: max, new: most}, {old: tags.*.n, new: tags.*.name}]}
  - {old: "2", new: "3", rules: [{old: most, new: limit}]}
"""
RESULTS = """
integrations: [mcp, webmcp]
versions: {"1": {schema: a.json}, "3": {schema: b.json}}
mappings: [{old: "1", new: "3", rules: [{old: n, new: count}]}]
"""


def _arguments(query, limit, tag):
    tags = {"type": "array", "items": obj(**{tag: "string"})}
    schema = obj([query], **{query: "string", limit: "integer"}, tags=tags)
    schema["properties"]["hint"] = True
    return schema


def search_contracts(project):
    project.contract(
        ARGUMENTS,
        "asked",
        a=_arguments("q", "max", "n"),
        b=_arguments("query", "most", "name"),
        c=_arguments("query", "limit", "name"),
    )
    return project.contract(
        RESULTS, "found", a=obj(["n"], n="integer"), b=obj(["count"], count="integer")
    )
