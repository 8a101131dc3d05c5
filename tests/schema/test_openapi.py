"""Whole OpenAPI documents."""

import pytest

from schemashim.schema.bodies import Style
from schemashim.source.findings import Refused
from tests.schema.reading import read_api

SHOP = """\
openapi: 3.1.0
info: {version: 1.10}
servers: [{url: "https://{host}/{base}/", variables: {base: {default: v1}}}, {url: /}]
paths:
  /orders/{id}: {$ref: "#/components/pathItems/Order"}
webhooks:
  paid: {post: {requestBody: {$ref: "#/components/requestBodies/Order"}}}
components:
  pathItems:
    Order:
      parameters:
        - {name: id, in: path, required: true, schema: {type: integer}}
        - {name: X-Key, in: header, schema: {type: integer}}
      put:
        deprecated: true
        parameters:
          - {name: x-key, in: header, required: true, schema: {type: string}}
          - {name: Accept, in: header}
          - $ref: "#/components/parameters/Tags"
        requestBody: {$ref: "#/components/requestBodies/Order"}
        responses:
          200:
            headers: {ETag: {$ref: "#/components/headers/Tag"}}
            content: {"application/json; charset=utf-8": {schema: {$ref: "#/components/schemas/Order"}}}
          4xx: {$ref: "#/components/responses/Page"}
  parameters:
    Tags: {name: tags, in: query, explode: false, schema: {type: array}}
  headers:
    Tag: {required: true, schema: {type: string}}
  responses:
    Page: {content: {text/html: {schema: {$ref: "#/components/schemas/shop.Html"}}}}
  requestBodies:
    Order: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Order"}}}}
  schemas:
    Order: {properties: {line: {$ref: "#/components/schemas/Line"}, zip: {$ref: "#/components/schemas/Zip"}}}
    Line: {required: [id], properties: {id: {readOnly: true}}}
    Zip: {type: string, example: 02134}
    shop.Html: {type: string, description: A page.}
"""


def fields(required=(), **properties):
    return {"type": "object", "properties": properties, "required": [*required]}


def message(**properties):
    return fields(properties, **properties) | {"additionalProperties": False}


def request(path=None, **properties):
    """Its path and its cookies may be left out."""
    own = message(**properties)
    path = (path or fields()) | {"additionalProperties": False}
    own["properties"] |= {"path": path, "cookie": fields()}
    return own


def test_messages_are_definitions(tmp_path):
    api = read_api(tmp_path, SHOP)
    assert api.types == {
        "Line": "Line",
        "Order": "Order",
        "Zip": "Zip",
        "shop.Html": "shop_Html",
        "PUT /orders/{id}": "PUT_orders_by_id",
        "PUT /orders/{id} 200": "PUT_orders_by_id_200",
        "PUT /orders/{id} 4XX": "PUT_orders_by_id_4XX",
        "webhook paid": "webhook_paid",
    }
    definitions, text, order = api.schema.definitions, {"type": "string"}, {"$ref": "#/$defs/Order"}
    assert definitions["PUT_orders_by_id"] == request(
        path=fields(["id"], id={"type": "integer"}),
        request={"$ref": "#/$defs/Order_request"},
        query=fields(tags={"type": "array"}),
        header=fields(["x-key"], **{"x-key": text}),
    )
    assert definitions["PUT_orders_by_id_200"] == message(
        body=order, header=fields(["etag"], etag=text)
    )
    assert definitions["PUT_orders_by_id_4XX"] == message(header=fields())
    assert definitions["webhook_paid"] == request(request=order, query=fields(), header=fields())


def test_only_types_that_differ_have_a_request_form(tmp_path):
    api = read_api(tmp_path, SHOP)
    definitions, origins = api.schema.definitions, api.schema.origins
    assert definitions.keys() - api.types.values() == {"Order_request", "Line_request"}
    assert (definitions["Line"]["required"], definitions["Line_request"]["required"]) == (
        ["id"],
        [],
    )
    assert origins["Line_request"] == origins["Line"]
    assert origins.keys() == {None, *definitions}


def test_operations(tmp_path):
    api = read_api(tmp_path, SHOP)
    assert (api.version, api.base_paths) == ("1.10", ("/v1", "/{}", ""))
    assert api.document["components"]["schemas"]["Zip"]["example"] == "02134"
    put = api.operations["PUT /orders/{id}"]
    assert (put.method, put.path, put.deprecated, put.position.line) == (
        "PUT",
        "/orders/{id}",
        True,
        15,
    )
    assert put.request.styles["query"] == {"tags": Style("form", explode=False)}
    assert put.request.styles["header"] == {"x-key": Style("simple", explode=False)}
    assert {status: tuple(one.bodies) for status, one in put.responses.items()} == {
        "200": ("application/json",),
        "4XX": (),
    }
    assert api.operations["webhook paid"].path is None


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ("A page.", "The page.", True),
        ("shop.Html", "Markup", True),
        ("description: A page.", "maxLength: 9", False),
        ("text/html", "text/plain", False),
    ],
)
def test_digest_of_a_body_that_is_not_json(tmp_path, old, new, is_same):
    before, after = (
        read_api(tmp_path, text).operations["PUT /orders/{id}"].responses["4XX"].opaque
        for text in (SHOP, SHOP.replace(old, new))
    )
    assert (before == after) is is_same


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("openapi:", "asyncapi:", "1:1: invalid_schema: this is not an OpenAPI document"),
        (
            "  /orders",
            "  orders",
            "5:16: invalid_schema: the path orders/{id} does not start with /",
        ),
        ("in: query", "in: body", "27:28: invalid_schema: no parameter is in body"),
        ("name: tags, ", "", "27:11: invalid_schema: `name` is missing"),
        ("4xx", "oops", "25:17: invalid_schema: oops is not a status"),
        ("explode: false", "explode: no", "27:44: invalid_schema: `explode` must be true or false"),
        ("type: array", "type: list", "27:66: invalid_schema: type cannot be used"),
        (
            "parameters/Tags",
            "parameters/Gone",
            "19:19: invalid_schema: #/components/parameters/Gone names nothing",
        ),
        (
            "Tag: {required",
            'Tag: {$ref: "#/components/headers/Tag", required',
            "29:17: invalid_schema: this $ref leads back",
        ),
    ],
)
def test_a_bad_document_is_refused_at_its_fault(tmp_path, old, new, words):
    with pytest.raises(Refused) as refused:
        read_api(tmp_path, SHOP.replace(old, new))
    assert f"api.yaml:{words}" in str(refused.value)


def test_swagger_2(tmp_path):
    text = """\
swagger: 2.0
basePath: /v2
paths:
  /pets:
    post:
      parameters:
        - {name: pet, in: body, required: true, schema: {$ref: "#/definitions/Pet"}}
        - {name: ids, in: query, required: true, type: array, collectionFormat: pipes}
      responses:
        default: {schema: {$ref: "#/definitions/Pet"}, headers: {Left: {type: integer}}}
    put:
      consumes: [multipart/form-data]
      parameters: [{name: photo, in: formData, type: file}]
definitions:
  Pet: {type: object, x-nullable: true}
"""
    api, pet = read_api(tmp_path, text), {"$ref": "#/$defs/Pet"}
    assert api.schema.definitions == {
        "Pet": {"type": ["object", "null"]},
        "POST_pets": request(
            request=pet, query=fields(["ids"], ids={"type": "array"}), header=fields()
        ),
        "POST_pets_default": message(body=pet, header=fields(left={"type": "integer"})),
        "PUT_pets": request(
            request=fields(photo={"type": "string"}), query=fields(), header=fields()
        )
        | {"required": ["query", "header"]},
    }
    assert api.base_paths == ("/v2",)
    assert api.operations["POST /pets"].request.styles["query"]["ids"] == Style(
        "pipeDelimited", False
    )
    assert [body.codec for body in api.operations["PUT /pets"].request.bodies.values()] == [
        "multipart"
    ]
