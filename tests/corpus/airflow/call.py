"""What a call says."""

import uuid
from dataclasses import dataclass, field
from urllib.parse import quote

NO_BODY = object()


def id_of(name):
    """The id of a seeded row, by the name that the calls use for it."""
    return str(uuid.uuid5(uuid.NAMESPACE_OID, name))


@dataclass
class Call:
    """It is made in each version, from `since` on, whose document has its operation."""

    name: str
    operation: str
    path: dict = field(default_factory=dict)
    query: dict = field(default_factory=dict)
    body: object = NO_BODY
    # Whose token it carries. An id in the path is this caller's.
    caller: str | None = "running"
    scope: str = "execution"
    since: str = ""
    # Whether Airflow answers it with an error.
    fails: bool = False
    # A version change refuses it, and the middleware does so in words of its own.
    refused: bool = False

    @property
    def method(self):
        return self.operation.split()[0]

    @property
    def url(self):
        own = ("task_instance_id", "connection_test_id", "callback_id")
        values = dict.fromkeys(own, id_of(self.caller or "running")) | self.path
        return quote(self.operation.split()[1].format(**values))

    def is_made_in(self, version, document):
        method, template = self.operation.split()
        return version >= self.since and method.lower() in document["paths"].get(template, {})
