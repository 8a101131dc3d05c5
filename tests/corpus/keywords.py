"""Each keyword of OpenAPI 2 to 3.2 outside a schema, with two values, and why an edit is harmless."""

TEXT, NUMBER = {"type": "string"}, {"type": "integer"}
DONE = {"description": "Done."}
FLAG = True, False
LISTS = {"type": "array", "items": TEXT}, {"type": "array", "items": NUMBER}


def content(schema, media_type="application/json"):
    return {media_type: {"schema": schema}}


def needed(name, **rest):
    return [{"name": name, "in": "query", "required": True, **rest}]


def call(status):
    return {"post": {"responses": {status: DONE}}}


def flow(url):
    return {"password": {"tokenUrl": url, "scopes": {}}}


URLS = "https://a.example/x", "https://b.example/y"
SERVERS = [{"url": "/one"}], [{"url": "/two"}]
SECURITY = [{"one": []}], [{"two": []}]
PARAMETERS = needed("one", schema=TEXT), needed("two", schema=TEXT)
OPERATIONS = {"responses": {"200": DONE}}, {"responses": {"201": DONE}}
HEADERS = tuple({name: {"required": True, "schema": TEXT}} for name in ("One", "Two"))
PARTS = {"contentType": "image/png"}, {"contentType": "text/csv"}
NESTED = {
    "encoding": tuple({"part": one} for one in PARTS),
    "prefixEncoding": tuple([one] for one in PARTS),
    "itemEncoding": PARTS,
}
METHODS = ("get", "put", "post", "delete", "options", "head", "patch", "trace", "query")
MEDIA_TYPES = ["application/a+json"], ["application/b+json"]
SCHEMES = ["http"], ["wss"]

OPENAPI = {
    "document": {
        "$self": URLS,
        "jsonSchemaDialect": URLS,
        "servers": SERVERS,
        "security": SECURITY,
        "paths": ({"/one": call("200")}, {"/two": call("200")}),
        "webhooks": ({"one": call("200")}, {"two": call("200")}),
    },
    "server": {"url": ("/one", "/two"), "name": ("one", "two")},
    "variable": {"default": ("one", "two"), "enum": (["v", "one"], ["v", "two"])},
    "path": {
        "servers": SERVERS,
        "parameters": PARAMETERS,
        "additionalOperations": tuple({"COPY": one} for one in OPERATIONS),
        **dict.fromkeys(METHODS, OPERATIONS),
    },
    "operation": {
        "operationId": ("one", "two"),
        "tags": (["one"], ["two"]),
        "deprecated": FLAG,
        "servers": SERVERS,
        "security": SECURITY,
        "parameters": PARAMETERS,
        "requestBody": tuple({"required": True, "content": content(one)} for one in (TEXT, NUMBER)),
        "responses": ({"200": DONE}, {"201": DONE}),
        "callbacks": tuple({"done": {"{$url}": call(one)}} for one in ("200", "201")),
    },
    "parameter": {
        "name": ("one", "two"),
        "in": ("query", "cookie"),
        "required": FLAG,
        "deprecated": FLAG,
        "allowEmptyValue": FLAG,
        "allowReserved": FLAG,
        "style": ("pipeDelimited", "spaceDelimited"),
        "explode": (False, True),
        "content": (content(TEXT), content(TEXT, "text/csv")),
    },
    "body": {"required": FLAG, "content": (content(TEXT), content(TEXT, "text/csv"))},
    "media": {"itemSchema": (TEXT, NUMBER), **NESTED},
    "encoding": {
        "contentType": ("image/png", "text/csv"),
        "headers": HEADERS,
        "style": ("pipeDelimited", "deepObject"),
        "explode": (False, True),
        "allowReserved": FLAG,
        **NESTED,
    },
    "response": {
        "headers": HEADERS,
        "content": (content(TEXT), content(TEXT, "text/csv")),
        "links": ({"one": {"operationId": "a"}}, {"two": {"operationId": "a"}}),
    },
    "header": {"required": FLAG, "explode": FLAG, "style": ("form", "label")},
    "link": {
        "operationId": ("one", "two"),
        "operationRef": URLS,
        "parameters": ({"id": 1}, {"id": 2}),
        "requestBody": (1, 2),
        "server": ({"url": "/one"}, {"url": "/two"}),
    },
    "scheme": {
        "type": ("http", "mutualTLS"),
        "name": ("one", "two"),
        "in": ("query", "header"),
        "scheme": ("basic", "bearer"),
        "bearerFormat": ("JWT", "opaque"),
        "flows": tuple(map(flow, URLS)),
        "openIdConnectUrl": URLS,
        "oauth2MetadataUrl": URLS,
    },
    "flow": {
        **dict.fromkeys(("authorizationUrl", "deviceAuthorizationUrl"), URLS),
        **dict.fromkeys(("tokenUrl", "refreshUrl"), URLS),
        "scopes": ({"read": ""}, {"write": ""}),
    },
}
SWAGGER = {
    "document": {
        "host": ("a.example", "b.example"),
        "basePath": ("/one", "/two"),
        "schemes": SCHEMES,
        "consumes": MEDIA_TYPES,
        "produces": MEDIA_TYPES,
        "security": SECURITY,
    },
    "operation": {"schemes": SCHEMES, "consumes": MEDIA_TYPES, "produces": MEDIA_TYPES},
    "parameter": {"collectionFormat": ("pipes", "multi"), "allowEmptyValue": FLAG},
    "scheme": {"flow": ("implicit", "password"), "authorizationUrl": URLS, "tokenUrl": URLS},
}

ANY = "add remove change"
HARMLESS = {
    "It is not sent, and decides nothing that is.": {
        "operation.operationId": ANY,
        "operation.tags": ANY,
        "operation.deprecated": ANY,
        "parameter.deprecated": ANY,
        "server.name": ANY,
        "scheme.bearerFormat": ANY,
    },
    "A client is set up with its host, which differs between deployments.": {"document.host": ANY},
    "An old client does not use what is new.": {
        **{f"path.{key}": "add" for key in (*METHODS, "additionalOperations")},
        **{f"flow.{key}": "add" for key in OPENAPI["flow"]},
        "document.paths": "add",
        "document.webhooks": "add",
        "operation.callbacks": "add",
        "response.links": "add",
        "response.headers": "add",
        "response.content": "add",
        "scheme.flows": "add",
        "scheme.flow": "add",
        "body.content": "add",
    },
    "The server asks for less than it did.": {
        "document.security": "remove",
        "operation.security": "remove",
        "parameter.required": "remove change",
        "body.required": "remove change",
        "parameter.allowEmptyValue": "add",
        "parameter.allowReserved": "add",
        "encoding.allowReserved": "add",
    },
    "The server promises more than it did.": {"header.required": "add"},
    "The document had said nothing of it, or says nothing now.": {
        "operation.responses": "add",
        "document.schemes": "add remove",
        "operation.schemes": "add remove",
    },
}
