"""How the parameters and bodies of a message are written, apart from what their schemas allow."""

from collections.abc import Iterator

from schemashim.commands.diff.http.exchanges import Exchange, Side
from schemashim.commands.diff.http.keywords import (
    Term,
    Terms,
    children,
    differences,
    target,
    term,
    unread,
)
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.runtime.media_types import Codec, normalized
from schemashim.schema.bodies import Style, WrittenBody
from schemashim.schema.endpoints import WrittenParameter
from schemashim.schema.openapi import Api
from schemashim.schema.resources import Location
from schemashim.schema.shape import Shape

_FORM = Style("form", True)
_MARK_SCALARS = {"json", "label", "matrix", "cookie"}
"""The other styles all write a scalar as it is."""


def encoding_verdicts(subject: Subject, exchange: Exchange) -> Iterator[Verdict]:
    yield from _parameters(subject, exchange)
    yield from _media_types(subject, exchange)
    old, new = (_message_terms(side) for side in (exchange.old, exchange.new))
    # A new link only tells a client of one more thing that it can do.
    new = {key: one for key, one in new.items() if key in old or not key.startswith("links.")}
    yield from differences(subject, exchange.name, old, new)


def _message_terms(side: Side) -> Terms:
    api, at = side.api, side.message.location
    if side.message.body_key == "request":
        return unread(api, "body", target(api, at / "requestBody")) if at.get("requestBody") else {}
    at = target(api, at)
    links = {f"links.{name}": term(api, one) for name, one in children(at, "links").items()}
    return unread(api, "response", at) | links


def _parameters(subject: Subject, exchange: Exchange) -> Iterator[Verdict]:
    earlier = {(one.place, one.name): one for one in exchange.old.message.written.parameters}
    for now in exchange.new.message.written.parameters:
        name = exchange.old_names.get(now.name, now.name) if now.place == "path" else now.name
        if (before := earlier.get((now.place, name))) is None:
            continue
        place = f"{exchange.name} {now.place}.{name}"
        if now.place not in ("body", "formData"):
            sent = exchange.sender.shape(now.place, name if exchange.is_request else now.name)
            at = now.location or exchange.new.message.location
            yield from _style(subject, place, before.style, now.style, sent, at)
        yield from _allowances(subject, exchange, place, before.location, now.location)
        terms = _parameter_terms(exchange.old.api, before), _parameter_terms(exchange.new.api, now)
        yield from differences(subject, place, *terms)


def _parameter_terms(api: Api, parameter: WrittenParameter) -> Terms:
    if (at := parameter.location) is None:
        return {}
    found = unread(api, "parameter", at)
    if parameter.place == "querystring":
        found["required"] = Term(parameter.required, at)
    for media_type, written in children(at, "content").items():
        if parameter.style.name != "json":
            found[f"content.{normalized(media_type)}"] = Term(True, written)
        if at.get("schema") is not None:
            found["schema"] = term(api, at / "schema")
        if written.value is not None:
            media = target(api, written)
            found |= unread(api, "media", media)
            found |= {k: term(api, media / k) for k in ("encoding", "itemSchema") if media.get(k)}
    # Swagger 2 gives each level of nested lists a separator of its own.
    path = "items"
    while inner := at.follow(f"/{path}"):
        if inner.get("type") == "array":
            found[f"{path}/collectionFormat"] = Term(inner.get("collectionFormat") or "csv", inner)
        path += "/items"
    return found


def _style(
    subject: Subject, place: str, before: Style, now: Style, sent: Shape | None, at: Location
) -> Iterator[Verdict]:
    kinds = sent.kinds & {"array", "object"} if sent else {"array", "object"}
    if before.name != now.name:
        matters = bool(kinds or {before.name, now.name} & _MARK_SCALARS)
    else:
        # `simple` writes a list with commas, exploded or not.
        matters = bool(kinds - {"array"} if now.name == "simple" else kinds)
    if matters and before != now:
        was, written = (f"{one.name}{', exploded' if one.explode else ''}" for one in (before, now))
        reason = f"{place} was written as {was}, and is as {written}."
        yield subject.unsafe("unknown", "style", reason, position=at.position)


def _allowances(
    subject: Subject, exchange: Exchange, place: str, before: Location | None, now: Location | None
) -> Iterator[Verdict]:
    sent, read = (before, now) if exchange.is_request else (now, before)
    for key in ("allowEmptyValue", "allowReserved"):
        if sent and sent.get(key) and not (read and read.get(key)):
            reason = f"{place} {'loses' if exchange.is_request else 'gains'} `{key}`."
            yield subject.unsafe("unknown", "style", reason, position=(now or sent).position)


def _media_types(subject: Subject, exchange: Exchange) -> Iterator[Verdict]:
    name, old, new = exchange.name, exchange.old.message, exchange.new.message
    matched = exchange.media_types()
    for media_type, body in old.written.bodies.items():
        if media_type in matched:
            yield from _body(subject, exchange, media_type, matched[media_type])
        elif body.codec and new.written.bodies:
            reason = f"{name} can no longer be {media_type}."
            position = (body.location or old.location).position
            yield subject.unsafe("breaks", "media-type", reason, position=position)
    if not exchange.is_request and old.body_key == "request" and old.written.bodies:
        # The receiver of a webhook has no `Accept` header to choose with.
        for media_type in sorted(new.written.bodies.keys() - matched.values()):
            reason = f"{name} may now be {media_type}."
            position = (new.written.bodies[media_type].location or new.location).position
            yield subject.unsafe("unknown", "media-type", reason, position=position)
    has_changed = any(
        _is_opaque_change(exchange, one, matched.get(one)) for one in old.written.bodies
    )
    if has_changed or old.opaque.get("querystring") != new.opaque.get("querystring"):
        reason = f"{name} has a body that is not JSON, and that has changed."
        detail = [reason, old.opaque, new.opaque]
        yield subject.unsafe("unknown", "body", reason, detail, position=new.location.position)


def _is_opaque_change(exchange: Exchange, was: str, is_now: str | None) -> bool:
    old, new = exchange.old.message, exchange.new.message
    if is_now is None:
        return was in old.opaque
    if was not in old.opaque and is_now not in new.opaque:
        return False
    before, now = old.written.bodies[was].schema, new.written.bodies[is_now].schema
    if (now if exchange.is_request else before) is None:
        return False
    if was in old.opaque and is_now in new.opaque and "xml" not in was:
        return old.opaque[was] != new.opaque[is_now]
    # The digest leaves out the `xml` keyword, which names the elements.
    if not (before and now):
        return True
    terms = term(exchange.old.api, before.location), term(exchange.new.api, now.location)
    return bool(terms[0].value != terms[1].value)


def _body(subject: Subject, exchange: Exchange, was: str, is_now: str) -> Iterator[Verdict]:
    old, new = exchange.old.message.written, exchange.new.message.written
    before, now = old.bodies[was], new.bodies[is_now]
    place, at = f"{exchange.name} as {was}", now.location or new.location
    if "*" not in was + is_now and (lost := old.charsets[was] - new.charsets[is_now]):
        reason = f"{place} can no longer be in {' or '.join(sorted(lost))}."
        yield subject.unsafe("unknown", "media-type", reason, position=at.position)
    is_form = bool(before.codec and before.codec.is_form and now.codec)
    terms = (
        _body_terms(exchange.old.api, before, is_form),
        _body_terms(exchange.new.api, now, is_form),
    )
    yield from differences(subject, place, *terms)
    if is_form:
        sides = exchange.old.with_body(was), exchange.new.with_body(is_now)
        yield from _fields(subject, exchange, sides, before, now)


def _body_terms(api: Api, body: WrittenBody, is_form: bool) -> Terms:
    if (at := body.location) is None:
        return {}
    found = unread(api, "media", at)
    if at.get("encoding") and not is_form:
        found["encoding"] = term(api, at / "encoding")
    if body.codec in (Codec.EVENTS, Codec.EVENT_DATA):
        found["data"] = Term(body.codec.value, at)
    judged = body.schema.location if body.schema else None
    for key in ("schema", "itemSchema"):
        if at.get(key) is None or judged == at / key:
            continue
        # Of a stream that is described as a list, the items are judged and the rest is not.
        whole = target(api, at / key) if isinstance(at.get(key), dict) else at / key
        rest = term(api, whole, {"type", "items"} if judged == whole / "items" else set())
        if rest.value != [{}]:
            found[key] = rest
    return found


def _fields(
    subject: Subject,
    exchange: Exchange,
    sides: tuple[Side, Side],
    before: WrittenBody,
    now: WrittenBody,
) -> Iterator[Verdict]:
    old, new = children(before.location, "encoding"), children(now.location, "encoding")
    part = exchange.old.message.body_key
    for key in dict.fromkeys([*before.styles, *now.styles, *old, *new]):
        was, is_now = (side.shape(part, key) for side in sides)
        if (was is None) != (is_now is None):
            continue  # The schemas judge a field that comes or goes.
        place = f"{exchange.name} {part}.{key}"
        at = new.get(key) or old.get(key) or exchange.new.message.location
        styles = before.styles.get(key, _FORM), now.styles.get(key, _FORM)
        yield from _style(subject, place, *styles, was if exchange.is_request else is_now, at)
        yield from _allowances(subject, exchange, place, old.get(key), new.get(key))
        terms = (
            unread(s.api, "encoding", one.get(key))
            for s, one in zip(sides, (old, new), strict=True)
        )
        yield from differences(subject, place, *terms)
