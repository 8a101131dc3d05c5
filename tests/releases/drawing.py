"""Seeded requests of an old client, valid and sloppy, in the names of release 1."""

import json
import os
import random
from dataclasses import dataclass, field, replace
from urllib.parse import quote, urlencode

SEED = int(os.environ.get("SCHEMASHIM_TEST_SEED", "1"))

JSON, FORM, MULTIPART = (
    "application/json",
    "application/x-www-form-urlencoded",
    "multipart/form-data",
)
TOKEN = "Bearer secret"
BOUNDARY = "b0undary"

WORDS = ["mug", "salt & pepper", "thé vert", "50% off", 'a "b" = c+d', "two\r\nlines"]
VALUES = {
    "id": [1, 2, 3],
    # A PUT replaces the currency, which an old client cannot name, so it avoids `IMPORTED`.
    "domestic_id": [1, 3],
    "key": ["intro", "pots/care", "a/b/c", "lids/fit.json"],
    "shelf": ["top", "back & low"],
    "q": ["tea", "tea ", "o", "none such"],
    "page": [1, 2],
    "full": [True, False],
    "name": WORDS,
    "text": WORDS,
    "caption": WORDS,
    "price": [15, 19.99, 0.07, 4.35, 1.1, 0, 1234567.89],
    "cost": ["12.50", "0.29", "7.00"],
    "width": [1, 30],
    "height": [2, 45],
    "stock": [0, 7],
    "due": ["2026-02-01T10:00:00", "2026-03-04T05:06:07Z", "2026-03-04T05:06:07+02:00"],
}
CONVERTED = {"price", "cost"}
# The first bytes are not UTF-8, and the rest looks like a form's field.
PHOTO = b'\xff\xd8\r\n--b0und\r\nContent-Disposition: form-data; name="caption"\r\n\r\nno'

NEAR_MISS = (404, 405)


@dataclass(frozen=True)
class Operation:
    method: str
    path: str
    query: tuple = ()
    required: tuple = ()
    optional: tuple = ()
    media: tuple = (None,)
    upload: bool = False


@dataclass(frozen=True)
class Request:
    operation: Operation = field(repr=False)
    method: str
    path: str
    query: dict
    media: str | None
    fields: dict
    token: bool = True
    # Bytes to send in place of the fields.
    raw: bytes | None = None
    # The statuses with which the middleware itself may refuse this request.
    may_refuse: tuple = ()

    @property
    def target(self):
        query = urlencode({name: _as_text(value) for name, value in self.query.items()})
        return f"{self.path}?{query}" if query else self.path

    @property
    def headers(self):
        headers = {"Authorization": TOKEN} if self.token else {}
        if self.media == MULTIPART:
            headers["Content-Type"] = f"{MULTIPART}; boundary={BOUNDARY}"
        elif self.media:
            headers["Content-Type"] = self.media
        return headers

    @property
    def content(self):
        if self.raw is not None or self.media is None:
            return self.raw
        if self.media == JSON:
            return json.dumps(self.fields).encode()
        if self.media == FORM:
            return urlencode(self.fields).encode()
        parts = [_part(f'name="{name}"', str(text).encode()) for name, text in self.fields.items()]
        if self.operation.upload:
            parts.insert(len(parts) // 2, _part('name="photo"; filename="a.jpg"', PHOTO))
        return b"".join(parts) + f"--{BOUNDARY}--\r\n".encode()

    def with_field(self, name, value):
        return replace(self, fields=self.fields | {name: value})

    def with_parameter(self, name, value):
        return replace(self, query=self.query | {name: value})


def _as_text(value):
    return json.dumps(value) if isinstance(value, bool) else value


def _part(names, content):
    head = f"--{BOUNDARY}\r\nContent-Disposition: form-data; {names}\r\n\r\n"
    return head.encode() + content + b"\r\n"


def draw(operations, habit):
    """What a client with this habit sends, to each operation in each of its media types."""
    chance = random.Random(f"{SEED} {habit.__name__}")
    requests = []
    for operation in operations:
        for media in operation.media:
            requests += habit(_valid_request(operation, media, chance), chance)
    if habit is wrong_method:
        served = {(one.method, _shape(one.path)) for one in operations}
        return [one for one in requests if (one.method, _shape(one.operation.path)) not in served]
    return requests


def _shape(path):
    return path.replace("{domestic_id}", "{id}")


def _valid_request(operation, media, chance):
    values = {name: chance.choice(choices) for name, choices in VALUES.items()}
    if values["page"] > 1:
        values["q"] = "tea"  # The other searches fill one page at most.
    optional = [name for name in operation.optional if chance.random() < 0.6]
    names = [*operation.required, *optional]
    chance.shuffle(names)
    return Request(
        operation,
        operation.method,
        quote(operation.path.format(**values)),
        {name: values[name] for name in operation.query if chance.random() < 0.7},
        media,
        {name: values[name] for name in names},
    )


def _field_names(request):
    return [*request.operation.required, *request.operation.optional]


def _spoiled(request, name, value):
    refusals = (422,) if name in CONVERTED else ()
    return replace(request.with_field(name, value), may_refuse=refusals)


# Each habit takes a valid request, and yields what such a client sends instead.


def valid(request, chance):
    for _ in range(4):
        yield _valid_request(request.operation, request.media, chance)


def first_page(request, chance):
    if "q" in request.operation.query:
        yield replace(request, query={"q": "tea"})


def number_as_text(request, chance):
    for name in _field_names(request):
        if request.media == JSON and name in ("width", "height", "stock"):
            yield request.with_field(name, "2")


def amount_in_another_spelling(request, chance):
    if request.media == JSON and "price" in _field_names(request):
        yield request.with_field("price", str(chance.choice(VALUES["price"])))
    if "cost" in _field_names(request):
        yield request.with_field("cost", chance.choice([12.5, 7]))
        yield request.with_field("cost", chance.choice(["12.5", "7"]))


def date_for_datetime(request, chance):
    if "due" in _field_names(request):
        yield request.with_field("due", "2026-02-01")


def loose_query(request, chance):
    for name, value in [("full", "t"), ("full", "maybe"), ("page", "01"), ("page", "x"), ("q", "")]:
        if name in request.operation.query:
            yield request.with_parameter(name, value)
    if request.method == "GET":
        yield request.with_parameter("utm_source", "a b")


def missing_field(request, chance):
    for missing in request.operation.required:
        fields = {name: value for name, value in request.fields.items() if name != missing}
        yield replace(request, fields=fields)


def empty_object(request, chance):
    if request.media == JSON:
        yield replace(request, fields={})


def list_for_object(request, chance):
    if request.media == JSON:
        yield replace(request, raw=b"[1]")


def ill_typed_field(request, chance):
    values = ["many", [1], {"a": 1}] if request.media == JSON else ["many"]
    for name in _field_names(request):
        yield _spoiled(request, name, chance.choice(values))


def negative_price(request, chance):
    if "price" in _field_names(request):
        yield request.with_field("price", -1.5)


def extra_key(request, chance):
    if request.media:
        yield request.with_field("colour", "red")


def key_of_the_next_release(request, chance):
    if "name" in _field_names(request):
        yield request.with_field("currency", "NOK")


def null_field(request, chance):
    if request.media == JSON:
        for name in _field_names(request):
            yield request.with_field(name, None)


def blank_form_field(request, chance):
    if request.media in (FORM, MULTIPART):
        for name in _field_names(request):
            yield _spoiled(request, name, "")


def no_token(request, chance):
    anonymous = replace(request, token=False)
    yield anonymous
    yield from missing_field(anonymous, chance)


def malformed_json(request, chance):
    if request.media == JSON:
        yield replace(request, raw=request.content[:-1], may_refuse=(400,))


def undocumented_media_type(request, chance):
    if request.media == JSON:
        yield replace(request, media="text/plain", raw=request.content, may_refuse=(415,))
    if request.operation.media == (JSON,):
        yield replace(request, media=FORM, may_refuse=(415,))


def wrong_method(request, chance):
    for method in chance.sample(["GET", "POST", "PUT", "PATCH", "DELETE"], 2):
        yield replace(request, method=method, may_refuse=NEAR_MISS)


def unknown_id(request, chance):
    template = _shape(request.operation.path)
    if "{id}" in template:
        yield replace(request, path=template.format(id=99))
        yield replace(request, path=template.format(id="abc"))


def trailing_slash(request, chance):
    path = request.path[:-1] if request.path.endswith("/") else f"{request.path}/"
    yield replace(request, path=path, may_refuse=NEAR_MISS)


def doubled_slash(request, chance):
    at = chance.choice([at for at, character in enumerate(request.path) if character == "/"])
    yield replace(request, path=f"{request.path[:at]}/{request.path[at:]}", may_refuse=NEAR_MISS)


def json_suffix(request, chance):
    yield replace(request, path=f"{request.path.removesuffix('/')}.json", may_refuse=NEAR_MISS)


HABITS = [
    valid,
    first_page,
    number_as_text,
    amount_in_another_spelling,
    date_for_datetime,
    loose_query,
    missing_field,
    empty_object,
    list_for_object,
    ill_typed_field,
    negative_price,
    extra_key,
    key_of_the_next_release,
    null_field,
    blank_form_field,
    no_token,
    malformed_json,
    undocumented_media_type,
    wrong_method,
    unknown_id,
    trailing_slash,
    doubled_slash,
    json_suffix,
]
