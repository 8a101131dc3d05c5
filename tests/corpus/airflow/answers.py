"""Makes a call, and says how two answers differ."""

import json
from dataclasses import dataclass

from airflow.api_fastapi.auth.tokens import JWTGenerator
from airflow.configuration import conf

from tests.corpus.airflow.call import NO_BODY, id_of


@dataclass
class Answer:
    status: int
    body: object
    # It is all that HEAD answers.
    content_range: str | None
    stored: dict | None = None

    @property
    def succeeded(self):
        return 200 <= self.status < 300


def token_for(call):
    generator = JWTGenerator(
        secret_key=conf.get("api_auth", "jwt_secret"),
        audience=conf.get("execution_api", "jwt_audience"),
        valid_for=600,
    )
    return generator.generate({"sub": id_of(call.caller), "scope": call.scope})


async def answer_to(call, version, client):
    headers = {"Airflow-API-Version": version}
    if call.caller:
        headers["Authorization"] = f"Bearer {token_for(call)}"
    content = {} if call.body is NO_BODY else {"json": call.body}
    response = await client.request(
        call.method, call.url, params=call.query, headers=headers, **content
    )
    is_json = response.content and "json" in response.headers["content-type"]
    # Where a route has no response model, Cadwyn and FastAPI spell UTC in different ways.
    text = response.text.replace('+00:00"', 'Z"')
    body = json.loads(text) if is_json else text
    if response.status_code == 422 and isinstance(body.get("detail"), list):
        # The middleware leaves `input` out, since it is in the application's names.
        for error in body["detail"]:
            error.pop("input", None)
    return Answer(response.status_code, body, response.headers.get("content-range"))


def unlike(theirs, ours, path):
    """Each place at which two JSON values differ. 1, 1.0 and true all do."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        for key in sorted(theirs.keys() | ours.keys()):
            if key in theirs and key in ours:
                yield from unlike(theirs[key], ours[key], f"{path}.{key}")
            else:
                yield f"{path}.{key} is {'missing' if key in theirs else 'extra'}"
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        for index, pair in enumerate(zip(theirs, ours, strict=True)):
            yield from unlike(*pair, f"{path}.{index}")
    elif json.dumps(theirs) != json.dumps(ours):
        yield f"{path} is {json.dumps(ours)}, not {json.dumps(theirs)}"


def differences(call, theirs, ours):
    if theirs.status != ours.status:
        return [f"status is {ours.status}, not {theirs.status}: {json.dumps(ours.body)}"]
    parts = ("stored",) if call.refused else ("body", "content_range", "stored")
    return [
        found
        for part in parts
        for found in unlike(getattr(theirs, part), getattr(ours, part), part)
    ]
