import json
import sys
from collections.abc import Iterator

from generated import user


def active(people: list[user.UserV1_0_0]) -> Iterator[user.UserV1_0_0]:
    for person in people:
        if person.status == "active":
            yield person


def card(record: user.UserV1_0_0Dict) -> str:
    return f"{record['name']} <{record.get('email', '')}> {record['status'].upper()}"


payloads = json.load(sys.stdin)
people = [user.parse_v1_0_0(payload) for payload in payloads]
by_status = {person.status: person for person in people}
print([person.name.title() for person in active(people)], by_status["suspended"].email)
print([card(user.check_v1_0_0(payload)) for payload in payloads])
