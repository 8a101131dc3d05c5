"""Sends one request to two releases, and says what an old client or the store would notice."""

from copy import deepcopy
from dataclasses import dataclass
from urllib.parse import parse_qsl

import httpx
from fastapi.testclient import TestClient

from tests.releases.stores import first_store, migrated

# Both clients call the application in this process. Django's settings allow this host.
ORIGIN = "http://127.0.0.1"


@dataclass
class Result:
    status: int
    # The JSON of a success, or the fields that a validation error names.
    seen: object
    text: str
    # In the shape of release 2.
    store: dict


class Deployment:
    """One release of a service, with a store of its own."""

    def __init__(self, service, release, middleware=None):
        self.service, self.release, self.store = service, release, {}
        app = service.application(release, self.store)
        if middleware:
            app = middleware(app)
        if service.INTERFACE == "asgi":
            self.client = TestClient(app)
        else:
            self.client = httpx.Client(transport=httpx.WSGITransport(app))

    def send(self, request):
        """Each request finds the same store, so that one difference does not cause others."""
        self.store.update(first_store() if self.release == 1 else migrated(first_store()))
        response = self.client.request(
            request.method,
            ORIGIN + request.target,
            headers=request.headers,
            content=request.content,
            follow_redirects=True,
        )
        store = migrated(self.store) if self.release == 1 else deepcopy(self.store)
        return Result(response.status_code, self._seen(response), response.text, store)

    def _seen(self, response):
        if response.headers.get("Content-Type") != "application/json":
            return None
        if response.is_success:
            return response.json(object_hook=_with_links_parsed) if response.content else None
        if response.status_code in (400, 422):
            return self.service.faulty_fields(response.json())
        return None


def _with_links_parsed(members):
    """A link may order and escape its query in any way."""
    for name in ("next", "previous"):
        if members.get(name):
            address, _, query = members[name].partition("?")
            members[name] = (address, sorted(parse_qsl(query, keep_blank_values=True)))
    return members


def differences(request, old, new):
    """The names of what differs between two results."""
    if new.status in request.may_refuse:
        untouched = migrated(first_store())
        same = {
            "status": 400 <= old.status < 500,
            "store": old.store == new.store == untouched,
        }
    else:
        same = {
            "status": old.status == new.status,
            "body": old.seen == new.seen,
            "store": old.store == new.store,
        }
    return [name for name, holds in same.items() if not holds]


def reports(requests, older, newer):
    """A paragraph for each request that the two deployments treat differently."""
    found = []
    for request in requests:
        old, new = older.send(request), newer.send(request)
        if names := differences(request, old, new):
            lines = [
                f"Another {' and '.join(names)} for {request}",
                f"  older: {old.status} {old.text[:400]}",
                f"  newer: {new.status} {new.text[:400]}",
            ]
            if "store" in names:
                lines.append(f"  only the older stores: {_rows_beyond(old.store, new.store)}")
                lines.append(f"  only the newer stores: {_rows_beyond(new.store, old.store)}")
            found.append("\n".join(lines))
    return found


def _rows_beyond(store, other):
    return {
        (name, key): row
        for name, table in store.items()
        for key, row in table.items()
        if other[name].get(key) != row
    }
