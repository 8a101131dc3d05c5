"""Whether the credentials that admitted a caller still do. A scheme's name is not sent."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from schemashim.commands.diff.http.keywords import children, differences, is_prose, target, term
from schemashim.commands.diff.verdicts import Subject, Verdict
from schemashim.schema.openapi import Api, Operation
from schemashim.schema.resources import Location

_SWAGGER_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}
_URLS = {"authorizationUrl", "tokenUrl", "refreshUrl", "deviceAuthorizationUrl"}
_FLOWS = {"implicit", "password", "deviceAuthorization", *_SWAGGER_FLOWS.values()}


@dataclass(frozen=True)
class _Credential:
    name: str
    scopes: frozenset[str]
    form: dict[str, Any]
    """How it is sent, with any keyword that is not known."""
    sources: frozenset[tuple[str, ...]]
    """Where OAuth gives it out, and which of its scopes. There may come to be more."""
    at: Location

    def admits(self, held: "_Credential") -> bool:
        needed = {one for one in held.sources if one[1] != "scope" or one[2] in held.scopes}
        return self.form == held.form and self.scopes <= held.scopes and needed <= self.sources

    @property
    def is_authorization(self) -> bool:
        is_key = (self.form.get("in"), self.form.get("name")) == ("header", "authorization")
        return is_key or self.form.get("type") in ("http", "oauth2", "openIdConnect")


Requirement = list[_Credential]


def security_verdicts(
    subject: Subject, old: Api, new: Api, before: Operation, now: Operation
) -> Iterator[Verdict]:
    was, is_now = _requirements(old, before), _requirements(new, now)
    yield from _reserved_headers(subject, old, new, before, now, was)
    # In a webhook or a callback it is the server that shows credentials.
    held, asked = (was, is_now) if before.path else (is_now, was)
    refused = [one for one in held if not any(_admits(other, one) for other in asked)]
    if not refused:
        return
    if not all(any(_names(other) <= _names(one) for other in asked) for one in refused):
        wanted = " or ".join(" and ".join(sorted(_names(one))) for one in is_now) or "nothing"
        reason = f"{before.name} now {'needs' if before.path else 'shows'} {wanted}."
        position = _stated_at(new, now).position
        yield subject.unsafe("unknown", "security", reason, position=position)
        return
    names = {one.name for requirement in refused for one in requirement}
    earlier = {one.name: one for requirement in was for one in requirement}
    for one in (one for requirement in is_now for one in requirement if one.name in names):
        other = earlier.get(one.name, one)
        if (other.form, other.sources) != (one.form, one.sources):
            reason = f"The security scheme {one.name} has changed."
            detail = [reason, other.form, one.form, sorted(other.sources - one.sources)]
            yield subject.unsafe("unknown", "security", reason, detail, position=one.at.position)


def _admits(asked: Requirement, held: Requirement) -> bool:
    return all(any(one.admits(other) for other in held) for one in asked)


def _names(requirement: Requirement) -> set[str]:
    scopes = {f"{one.name}:{scope}" for one in requirement for scope in one.scopes}
    return {one.name for one in requirement} | scopes


def _stated_at(api: Api, operation: Operation) -> Location:
    owners = (one for one in (operation.location, api.root) if one.get("security") is not None)
    return next((one / "security" for one in owners), operation.location)


def _requirements(api: Api, operation: Operation) -> list[Requirement]:
    """Each set of credentials that admits a caller."""
    written = _stated_at(api, operation).value
    listed = [one for one in written if isinstance(one, dict)] if isinstance(written, list) else []
    return [[_credential(api, *item) for item in one.items()] for one in listed or [{}]]


def _credential(api: Api, name: str, listed: Any) -> _Credential:
    scopes = frozenset(map(str, listed)) if isinstance(listed, list) else frozenset()
    schemes = children(api.root, "securityDefinitions")
    schemes |= children(api.root.follow("/components"), "securitySchemes")
    # OpenAPI 3.2 can also name a scheme by a reference.
    at = schemes.get(name) or (api.root.follow(name[1:]) if name.startswith("#/") else None)
    if at is None or not isinstance(at.value, dict):
        return _Credential(name, scopes, {"undefined": name}, frozenset(), api.root)
    at = target(api, at)
    form = {k: v for k, v in at.value.items() if not is_prose(k) and k != "bearerFormat"}
    if form.get("type") == "basic":
        form |= {"type": "http", "scheme": "basic"}
    for key in form.keys() & ({"scheme", "name"} if form.get("in") == "header" else {"scheme"}):
        form[key] = str(form[key]).lower()
    sources = frozenset(_take_flows(form))
    return _Credential(name, scopes, form, sources, at)


def _take_flows(form: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    """Yields what is understood of a scheme's OAuth flows, and leaves the rest in `form`."""
    flows = form.pop("flows") if isinstance(form.get("flows"), dict) else {}
    if isinstance(form.get("flow"), str):
        name = form.pop("flow")
        own = {key: form.pop(key) for key in form.keys() & {*_URLS, "scopes"}}
        flows = {_SWAGGER_FLOWS.get(name, name): own}
    for name, flow in flows.items():
        if name not in _FLOWS or not isinstance(flow, dict):
            if not is_prose(name):
                form[f"flows.{name}"] = flow
            continue
        yield name, "flow"
        for key, value in flow.items():
            if key in _URLS:
                yield name, key, str(value)
            elif key == "scopes" and isinstance(value, dict):
                yield from ((name, "scope", scope) for scope in value)
            elif not is_prose(key):
                form[f"flows.{name}.{key}"] = value


def _reserved_headers(
    subject: Subject, old: Api, new: Api, before: Operation, now: Operation, was: list[Requirement]
) -> Iterator[Verdict]:
    """OpenAPI 3 says to ignore these parameters, but servers that list one do check it."""
    earlier, later = (one.request.written.reserved_headers for one in (before, now))
    sent, read = (earlier, later) if before.path else (later, earlier)
    is_authorized = all(any(one.is_authorization for one in held) for held in was)
    for name, header in read.items():
        assert header.location
        place, other = f"{before.name} header.{name}", sent.get(name)
        is_sent = (other and other.required) or (name == "authorization" and is_authorized)
        if header.required and not is_sent:
            reason = f"{place} {'is now required' if before.path else 'may now be absent'}."
            yield subject.unsafe("unknown", "security", reason, position=header.location.position)
        if other:
            terms = (
                {name: term(api, at, {"name", "required"})} if (at := one[name].location) else {}
                for api, one in ((old, earlier), (new, later))
            )
            yield from differences(subject, f"{before.name} header", *terms)
