"""Two releases of a catalogue on FastAPI."""

from datetime import datetime
from typing import Annotated
from urllib.parse import urlencode

from fastapi import Depends, FastAPI, Form, HTTPException, Query, Request, UploadFile
from fastapi.security import HTTPBearer
from pydantic import AnyUrl, BaseModel, Field

from tests.releases.drawing import FORM, JSON, MULTIPART, Operation
from tests.releases.stores import insert

INTERFACE = "asgi"

RULES = """
- {old: NewItem.name, new: NewItem.title}
- {old: NewItem.price, new: NewItem.cents, convert: {scale: 100}, unfit: reject}
- {old: NewItem.width, new: NewItem.size.width}
- {old: NewItem.height, new: NewItem.size.height}
- {new: NewItem.currency, default: EUR}
- {old: Item.name, new: Item.title}
- {old: Item.price, new: Item.cents, convert: {scale: 100}, unfit: reject}
- {old: Item.width, new: Item.size.width}
- {old: Item.height, new: Item.size.height}
- {new: Item.currency}
- {old: Edit.name, new: Edit.title}
- {old: Edit.price, new: Edit.cents, convert: {scale: 100}, unfit: reject}
- {old: Edit.width, new: Edit.size.width}
- {old: Edit.height, new: Edit.size.height}
- {new: Edit.currency}
- {old: Bid.name, new: Bid.title}
- {old: Bid.price, new: Bid.cents, convert: {scale: 100}, unfit: reject}
- {old: Manual.text, new: Manual.body}
- {old: "POST /items/{id}/photo request.caption", new: "POST /items/{id}/photo request.alt"}
- {old: "GET /items query.q", new: "GET /items query.search"}
- {old: "POST /items/{id}/offers", new: "POST /items/{id}/bids"}
- {old: "GET /shelves/{shelf}/items", new: "GET /shelved"}
- {old: "GET /shelves/{shelf}/items path.shelf", new: "GET /shelved query.shelf"}
"""

OPERATIONS = [
    Operation("GET", "/items", query=("q", "page")),
    Operation(
        "POST",
        "/items",
        required=("name", "price", "width", "height"),
        optional=("stock", "due"),
        media=(JSON,),
    ),
    Operation("GET", "/items/{id}", query=("full",)),
    Operation("PATCH", "/items/{id}", optional=("name", "price", "width", "due"), media=(JSON,)),
    Operation("DELETE", "/items/{id}"),
    Operation("POST", "/items/{id}/offers", required=("price",), optional=("name",), media=(FORM,)),
    Operation("POST", "/items/{id}/photo", required=("caption",), media=(MULTIPART,), upload=True),
    Operation("GET", "/shelves/{shelf}/items"),
    Operation("PUT", "/manuals/{key}", optional=("text",), media=(JSON,)),
]


def application(release, store):
    class Size(BaseModel):
        width: int
        height: int

    class NewItem(BaseModel):
        if release == 1:
            name: str
            price: float = Field(ge=0)
            width: int
            height: int
        else:
            title: str
            cents: int = Field(ge=0)
            size: Size
            currency: str
        stock: int = 0
        due: datetime | None = None

    class Item(NewItem):
        id: int

    class SizeEdit(BaseModel):
        width: int | None = None
        height: int | None = None

    class Edit(BaseModel):
        if release == 1:
            name: str | None = None
            price: float | None = Field(None, ge=0)
            width: int | None = None
            height: int | None = None
        else:
            title: str | None = None
            cents: int | None = Field(None, ge=0)
            size: SizeEdit | None = None
            currency: str | None = None
        due: datetime | None = None

    class Page(BaseModel):
        results: list[Item]
        next: AnyUrl | None

    class Bid(BaseModel):
        if release == 1:
            name: str = "anonymous"
            price: float = Field(ge=0)
        else:
            title: str = "anonymous"
            cents: int = Field(ge=0)

    class Manual(BaseModel):
        if release == 1:
            text: str = ""
        else:
            body: str = ""

    app = FastAPI(dependencies=[Depends(HTTPBearer())])
    name, search, caption = ("name", "q", "caption") if release == 1 else ("title", "search", "alt")

    def find(id):
        if id not in store["items"]:
            raise HTTPException(404)
        return store["items"][id]

    def every_item():
        return [row | {"id": id} for id, row in store["items"].items()]

    @app.get("/items", response_model=Page)
    async def index(
        request: Request, word: Annotated[str, Query(alias=search)] = "", page: int = 1
    ):
        found = [item for item in every_item() if word in item[name]]
        link = f"{request.url_for('index')}?{urlencode({search: word, 'page': page + 1})}"
        has_more = len(found) > 2 * page
        return {"results": found[2 * page - 2 : 2 * page], "next": link if has_more else None}

    @app.post("/items", response_model=Item, status_code=201)
    async def create(item: NewItem):
        return item.model_dump() | {"id": insert(store["items"], item.model_dump())}

    @app.get("/items/{id}", response_model=Item)
    async def show(id: int, full: bool = False):
        item = find(id) | {"id": id}
        return item if full else item | {"due": None}

    @app.patch("/items/{id}", response_model=Item, response_model_exclude={"id"})
    async def change(id: int, edit: Edit):
        item, changes = find(id), edit.model_dump(exclude_none=True)
        if "size" in changes:
            changes["size"] = item["size"] | changes["size"]
        item.update(changes)
        return item | {"id": id}

    @app.delete("/items/{id}", status_code=204)
    async def remove(id: int):
        find(id)
        del store["items"][id]

    @app.post("/items/{id}/offers" if release == 1 else "/items/{id}/bids")
    async def place_bid(id: int, bid: Annotated[Bid, Form()]) -> Bid:
        find(id)
        insert(store["bids"], bid.model_dump() | {"item": id})
        return bid

    @app.post("/items/{id}/photo")
    async def upload(id: int, photo: UploadFile, words: Annotated[str, Form(alias=caption)]) -> int:
        find(id)
        store["photos"][id] = {caption: words, "file": photo.filename, "data": await photo.read()}
        return photo.size

    @app.get("/shelves/{shelf}/items" if release == 1 else "/shelved", response_model=list[Item])
    async def shelved(shelf: str):
        return [item for item in every_item() if item.get("shelf") == shelf]

    @app.put("/manuals/{key:path}")
    async def write(key: str, manual: Manual) -> Manual:
        store["manuals"][key] = manual.model_dump()
        return manual

    return app


def document(release):
    written = application(release, {}).openapi()
    # `snapshot` would write this mark, but takes a process of its own.
    written["paths"]["/manuals/{key}"]["put"]["parameters"][0]["x-multi-segment"] = True
    return written


def faulty_fields(body):
    return sorted(str(fault["loc"]) for fault in body["detail"])
