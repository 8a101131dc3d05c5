"""Two releases of a catalogue on Flask, which checks its input by hand."""

from datetime import datetime
from decimal import Decimal

from flask import Flask, abort, make_response, request, url_for

from tests.releases.drawing import FORM, JSON, MULTIPART, TOKEN, Operation
from tests.releases.stores import insert
from tests.support.project import obj

INTERFACE = "wsgi"

RULES = """
- {old: Item.name, new: Item.title}
- {old: Item.price, new: Item.cents, convert: {scale: 100}, unfit: reject}
- {old: Item.cost, new: Item.cost_cents, convert: {decimal: 2}, unfit: reject}
- {old: Item.width, new: Item.size.width}
- {old: Item.height, new: Item.size.height}
- {new: Item.currency, default: EUR}
- {old: Bid.price, new: Bid.cents, convert: {scale: 100}, unfit: reject}
- {old: Manual.text, new: Manual.body}
- {old: Photo.caption, new: Photo.alt}
- {old: Faults.name, new: Faults.title}
- {old: Faults.price, new: Faults.cents}
- {old: Faults.cost, new: Faults.cost_cents}
- {old: Faults.text, new: Faults.body}
- {old: Faults.caption, new: Faults.alt}
- {old: "GET /items query.q", new: "GET /items query.search"}
- {old: "POST /items/{id}/offers", new: "POST /items/{id}/bids"}
- {old: "GET /shelves/{shelf}/items", new: "GET /shelved"}
- {old: "GET /shelves/{shelf}/items path.shelf", new: "GET /shelved query.shelf"}
"""

REQUIRED, OPTIONAL = ("name", "price", "width", "height"), ("cost", "due")
OPERATIONS = [
    Operation("GET", "/items", query=("q", "page")),
    Operation("POST", "/items", required=REQUIRED, optional=OPTIONAL, media=(JSON,)),
    Operation("PATCH", "/items/{id}", optional=REQUIRED + OPTIONAL, media=(JSON,)),
    Operation("POST", "/items/{id}/offers", required=("price",), media=(JSON, FORM, MULTIPART)),
    Operation("POST", "/items/{id}/photo", required=("caption",), media=(MULTIPART,), upload=True),
    Operation("GET", "/shelves/{shelf}/items"),
    Operation("PUT", "/manuals/{key}", required=("text",), media=(JSON, FORM)),
]


def text(value):
    if not isinstance(value, str) or not value:
        raise ValueError
    return value


def amount(kind):
    def read(value):
        if kind(value) < 0:
            raise ValueError
        return kind(value)

    return read


def two_places(value):
    return f"{Decimal(str(value)):.2f}"


def read_fields(sent, readers, required, faults):
    """The fields that can be read. The others are noted in `faults`, and null is absent."""
    fields = {}
    for name, read in readers.items():
        if sent.get(name) is not None:
            try:
                fields[name] = read(sent[name])
            except (TypeError, ValueError, ArithmeticError):
                faults[name] = "invalid"
        elif name in required:
            faults[name] = "required"
    return fields


def json_object():
    sent = request.get_json()
    if not isinstance(sent, dict):
        abort(make_response({"request": "invalid"}, 400))
    return sent


def read_one_field(name, read):
    sent, faults = json_object() if request.is_json else request.form, {}
    fields = read_fields(sent, {name: read}, [name], faults)
    if faults:
        abort(make_response(faults, 400))
    return fields


def read_item(release, whole):
    sent, faults = json_object(), {}
    sides = {"width": int, "height": int}
    if release == 1:
        readers = {"name": text, "price": amount(float), "cost": two_places, **sides}
        required = ["name", "price", *sides]
    else:
        readers = {"title": text, "cents": amount(int), "cost_cents": int, "currency": text}
        required = ["title", "cents", "currency", *sides]
    readers["due"] = datetime.fromisoformat
    required = required if whole else []
    item = read_fields(sent, readers, required, faults)
    if release == 2:
        item["size"] = read_fields(sent.get("size") or {}, sides, required, faults)
    if faults:
        abort(make_response(faults, 400))
    return item


def application(release, store):
    app = Flask(__name__)
    name, search, caption = ("name", "q", "caption") if release == 1 else ("title", "search", "alt")

    def find(id):
        return store["items"].get(id) or abort(404)

    @app.before_request
    def authenticate():
        if request.headers.get("Authorization") != TOKEN:
            abort(401)

    @app.get("/items")
    def index():
        word, page = request.args.get(search, ""), request.args.get("page", 1, type=int)
        found = [item for item in store["items"].values() if word in item[name]]
        link = url_for("index", **{search: word}, page=page + 1, _external=True)
        has_more = len(found) > 2 * page
        return {"results": found[2 * page - 2 : 2 * page], "next": link if has_more else None}

    @app.post("/items")
    def create():
        item = read_item(release, whole=True)
        return item | {"id": insert(store["items"], item)}, 201

    @app.patch("/items/<int:id>")
    def change(id):
        item, changes = find(id), read_item(release, whole=False)
        if "size" in changes:
            changes["size"] = item["size"] | changes["size"]
        item.update(changes)
        return item

    @app.post("/items/<int:id>/offers" if release == 1 else "/items/<int:id>/bids")
    def place_bid(id):
        find(id)
        if release == 1:
            bid = read_one_field("price", amount(float))
        else:
            bid = read_one_field("cents", amount(int))
        insert(store["bids"], bid | {"item": id})
        return bid

    @app.post("/items/<int:id>/photo")
    def upload(id):
        find(id)
        words, file = read_one_field(caption, text), request.files["photo"]
        store["photos"][id] = words | {"file": file.filename, "data": file.read()}
        return words

    @app.get("/shelves/<shelf>/items" if release == 1 else "/shelved")
    def shelved(shelf=None):
        shelf = shelf or request.args["shelf"]
        return [item for item in store["items"].values() if item.get("shelf") == shelf]

    @app.put("/manuals/<path:key>")
    def write(key):
        store["manuals"][key] = read_one_field("text" if release == 1 else "body", text)
        return store["manuals"][key]

    return app


def document(release):
    return {
        "openapi": "3.1.0",
        "info": {"title": "Catalogue", "version": str(release)},
        "paths": _paths(release),
        "components": {"schemas": _schemas(release)},
    }


def _schemas(release):
    # Flask writes a time as an HTTP date, so each response is at odds with this.
    due = {"type": "string", "format": "date-time"}
    photo = {"type": "string", "format": "binary"}
    sides = {"width": "integer", "height": "integer"}
    if release == 1:
        cost = {"type": ["string", "null"]}
        item = obj(name="string", price="number", cost=cost, due=due, **sides)
        bid, manual = obj(price="number"), obj(text="string")
        upload = obj(photo=photo, caption="string")
        faults = ["name", "price", "cost", "text", "caption"]
    else:
        cost = {"type": ["integer", "null"]}
        item = obj(
            title="string",
            cents="integer",
            cost_cents=cost,
            due=due,
            size=obj(**sides),
            currency="string",
        )
        bid, manual = obj(cents="integer"), obj(body="string")
        upload = obj(photo=photo, alt="string")
        faults = ["title", "cents", "cost_cents", "body", "alt"]
    return {
        "Item": item,
        "Bid": bid,
        "Manual": manual,
        "Photo": upload,
        "Faults": obj(**dict.fromkeys(faults, "string")),
    }


def _paths(release):
    id = _parameter("id", "path", "integer")
    key = _parameter("key", "path") | {"x-multi-segment": True}
    search = _parameter("q" if release == 1 else "search", "query")
    shelf = _parameter("shelf", "path" if release == 1 else "query") | {"required": True}
    items = {"type": "array", "items": _ref("Item")}
    page = obj(results=items, next={"type": ["string", "null"], "format": "uri"})
    return {
        "/items": {
            "get": _reading(page, search, _parameter("page", "query", "integer")),
            "post": _writing("Item", [JSON], status="201"),
        },
        "/items/{id}": {"patch": _writing("Item", [JSON], id)},
        "/items/{id}/offers" if release == 1 else "/items/{id}/bids": {
            "post": _writing("Bid", [JSON, FORM, MULTIPART], id)
        },
        "/items/{id}/photo": {"post": _writing("Photo", [MULTIPART], id)},
        "/shelves/{shelf}/items" if release == 1 else "/shelved": {"get": _reading(items, shelf)},
        "/manuals/{key}": {"put": _writing("Manual", [JSON, FORM], key)},
    }


def _ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def _parameter(name, place, type="string"):
    return {"name": name, "in": place, "required": place == "path", "schema": {"type": type}}


def _response(schema):
    return {"description": "", "content": {JSON: {"schema": schema}}}


def _reading(schema, *parameters):
    return {"parameters": parameters, "responses": {"200": _response(schema)}}


def _writing(name, media, *parameters, status="200"):
    return {
        "parameters": parameters,
        "requestBody": {"content": {one: {"schema": _ref(name)} for one in media}},
        "responses": {status: _response(_ref(name)), "400": _response(_ref("Faults"))},
    }


def faulty_fields(body):
    return sorted(body)
