"""A conversion webhook for a custom resource, which answers Kubernetes's ConversionReview."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, MutableMapping
from typing import Any, TypeAlias

from ..contract import Contract
from ..decoding import decode_exact, encode
from ..errors import ContractError, ContractMismatch, Unrepresentable
from ..incomplete import IncompleteContract
from ..paths import lookup
from ..values import Object, same

MAX_REQUEST_BYTES = 64 * 2**20
"""One review can hold every object of a list."""

_MAX_ANNOTATION_BYTES = 256 * 2**10
_REVIEW_VERSIONS = ("apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1")
_CHANGEABLE_METADATA = ("labels", "annotations")

_Message: TypeAlias = MutableMapping[str, Any]
_Receive: TypeAlias = Callable[[], Awaitable[_Message]]
_Send: TypeAlias = Callable[[_Message], Awaitable[None]]

_log = logging.getLogger(__name__)


class Reviewer:
    def __init__(self, contract: Contract) -> None:
        self._contract = contract
        self._incomplete = IncompleteContract(contract)

    def review(self, conversion_review: Any) -> Object:
        """Answer a ConversionReview. Raise `ContractMismatch` if the argument is not one.

        If one object cannot be converted, the answer is a failure that names it.
        """
        uid, desired, objects = _request(conversion_review)
        response: Object = {"uid": uid, "result": {"status": "Success"}}
        converted = []
        for index, resource in enumerate(objects):
            try:
                converted.append(self._converted(resource, desired))
            except ContractError as error:
                message = f"cannot convert {_title(resource, index)} to {desired}: {error}"
                _log.warning("%s", message)
                response["result"] = {"status": "Failure", "message": message}
                break
        else:
            response["convertedObjects"] = converted
        api_version = conversion_review["apiVersion"]
        return {"apiVersion": api_version, "kind": "ConversionReview", "response": response}

    def _converted(self, resource: Object, desired: str) -> Object:
        current = resource["apiVersion"]
        if current == desired:
            return resource
        target, source = self._version(desired), self._version(current)
        try:
            text = self._contract.adapt_json(resource, target, source, {})
        except (ContractMismatch, Unrepresentable):
            if not _is_applied(resource):
                raise
            text = self._incomplete.adapt_json(resource, target, source)
        # By way of text, so that the answer shares nothing, and has a float wherever one is exact.
        converted: Object = decode_exact(text)
        converted["apiVersion"] = desired
        _check_identity(resource, converted)
        _check_annotations(converted)
        return converted

    def _version(self, api_version: str) -> str:
        """The version whose marker is `example.com/v1`, or else the unmarked one named `v1`."""
        for version in self._contract.versions.values():
            if version.markers.get("apiVersion") == api_version:
                return version.name
        named = self._contract.versions.get(api_version.rpartition("/")[2])
        if named and "apiVersion" not in named.markers:
            return named.name
        raise self._contract.unsupported(f"{self._contract.name} has no version {api_version:.300}")


def _request(review: Any) -> tuple[str, str, list[Object]]:
    if lookup(review, "kind") != "ConversionReview":
        raise ContractMismatch("expected ConversionReview", "kind")
    if review.get("apiVersion") not in _REVIEW_VERSIONS:
        raise ContractMismatch(f"expected {' or '.join(_REVIEW_VERSIONS)}", "apiVersion")
    for path in ("request.uid", "request.desiredAPIVersion"):
        if not isinstance(lookup(review, path), str):
            raise ContractMismatch("expected a string", path)
    request = review["request"]
    if not isinstance(request.get("objects"), list):
        raise ContractMismatch("expected an array", "request.objects")
    for index, resource in enumerate(request["objects"]):
        if not isinstance(lookup(resource, "apiVersion"), str):
            raise ContractMismatch("expected a string", f"request.objects.{index}.apiVersion")
    return request["uid"], request["desiredAPIVersion"], request["objects"]


def _is_applied(resource: Object) -> bool:
    """Whether server-side apply manages the object.

    To work out who owns what, the API server then takes a manager's fields out, required or not,
    and asks for the rest in the other managers' versions.
    """
    managers = lookup(resource, "metadata.managedFields")
    return isinstance(managers, list) and any(lookup(m, "operation") == "Apply" for m in managers)


def _title(resource: Object, index: int) -> str:
    parts = (lookup(resource, f"metadata.{key}") for key in ("namespace", "name"))
    return "/".join(part for part in parts if isinstance(part, str)) or f"object {index}"


def _check_identity(resource: Object, converted: Object) -> None:
    """The API server refuses some of these changes, and silently undoes the others."""
    detail = "a conversion webhook may not change this"
    if resource.get("kind") != converted.get("kind"):
        raise Unrepresentable(detail, "kind")
    before, after = _metadata(resource), _metadata(converted)
    for key in before | after:
        if key not in _CHANGEABLE_METADATA and not same(before.get(key), after.get(key)):
            raise Unrepresentable(detail, f"metadata.{key}")


def _metadata(resource: Object) -> Object:
    metadata = resource.get("metadata")
    return metadata if isinstance(metadata, dict) else {}


def _check_annotations(resource: Object) -> None:
    annotations = _metadata(resource).get("annotations")
    if not isinstance(annotations, dict):
        return
    size = sum(len(f"{key}{value}".encode()) for key, value in annotations.items())
    if size > _MAX_ANNOTATION_BYTES:
        detail = f"these would take {size} bytes, and Kubernetes allows {_MAX_ANNOTATION_BYTES}"
        raise Unrepresentable(detail, "metadata.annotations")


class Webhook:
    """An ASGI application that answers a POST to any path with `review`."""

    def __init__(
        self, review: Callable[[Any], Object], max_request_bytes: int = MAX_REQUEST_BYTES
    ) -> None:
        self._review = review
        self.max_request_bytes = max_request_bytes

    async def __call__(self, scope: _Message, receive: _Receive, send: _Send) -> None:
        if scope["type"] == "lifespan":
            for stage in ("startup", "shutdown"):
                await receive()
                await send({"type": f"lifespan.{stage}.complete"})
        elif scope["type"] != "http":
            await send({"type": "websocket.close"})
        elif scope["method"] != "POST":
            await _reply(send, 405, _failure("POST a ConversionReview"))
        else:
            await self._post(receive, send)

    async def _post(self, receive: _Receive, send: _Send) -> None:
        body = bytearray()
        while True:
            message = await receive()
            if message["type"] == "http.disconnect":
                return
            body += message.get("body", b"")
            if len(body) > self.max_request_bytes:
                detail = f"the body is over max_request_bytes, {self.max_request_bytes}"
                await _reply(send, 413, _failure(detail))
                return
            if not message.get("more_body"):
                break
        # In a thread, so that a long list does not hold up the other reviews.
        await _reply(send, *await asyncio.to_thread(self._answer, bytes(body)))

    def _answer(self, body: bytes) -> tuple[int, bytes]:
        try:
            return 200, encode(self._review(decode_exact(body)))
        except ContractError as error:
            return 400, _failure(f"this is not a ConversionReview: {error}")


def _failure(message: str) -> bytes:
    """A Status, whose message the API server passes on to its client."""
    return encode({"apiVersion": "v1", "kind": "Status", "status": "Failure", "message": message})


async def _reply(send: _Send, status: int, body: bytes) -> None:
    headers = [(b"content-type", b"application/json"), (b"content-length", b"%d" % len(body))]
    if status == 405:
        headers.append((b"allow", b"POST"))
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": body})
