"""The conversion webhook, on the ConversionReview protocol and behind a real API server."""

import asyncio
import base64
import json
import re
import shlex
import sys
from importlib import import_module
from string import Template

import httpx
import pytest
from ruamel.yaml import YAML

from tests.support.kubernetes import (
    DEFINITIONS,
    HOST,
    cluster_in,
    free_ports,
    needs_kubernetes,
    running,
)
from tests.support.project import REPOSITORY, Project, obj, outcome_of

PAGE = (REPOSITORY / "docs/kubernetes.md").read_text("utf-8")
BLOCKS = dict(re.findall(r'^```\w+ \w+="([^"]+)"\n(.*?)^```$', PAGE, re.MULTILINE | re.DOTALL))
OLD, NEW = "example.com/v1alpha1", "example.com/v1"


def webhook_of(project, name):
    return import_module(f"{project.package().__name__}.{name}.kubernetes")


@pytest.fixture(scope="module")
def backups(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("backups"))
    project.write("backups.yaml", BLOCKS["backups.yaml"])
    assert project.run("draft", "backup", "backups.yaml", "--accept").status == 0
    return project.generate()


@pytest.fixture
def webhook(backups):
    return webhook_of(backups, "backup")


def backup(version, name, **spec):
    return {"apiVersion": version, "kind": "Backup", "metadata": {"name": name}, "spec": spec}


def asking(desired, *objects, version="v1"):
    request = {"uid": "u1", "desiredAPIVersion": desired, "objects": [*objects]}
    head = {"apiVersion": f"apiextensions.k8s.io/{version}", "kind": "ConversionReview"}
    return head | {"request": request}


def call(app, method, content):
    async def send():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as client:
            return await client.request(method, "http://webhook/convert", content=content)

    return asyncio.run(send())


@pytest.mark.parametrize("version", ["v1", "v1beta1"])
def test_objects_keep_their_order_and_the_desired_version_is_left_alone(webhook, version):
    untouched = backup(NEW, "b", timeoutSeconds="not even valid")
    objects = [backup(OLD, "c", timeout="5m"), untouched, backup(OLD, "a")]
    assert webhook.review(asking(NEW, *objects, version=version)) == {
        "apiVersion": f"apiextensions.k8s.io/{version}",
        "kind": "ConversionReview",
        "response": {
            "uid": "u1",
            "result": {"status": "Success"},
            "convertedObjects": [backup(NEW, "c", timeoutSeconds=300), untouched, backup(NEW, "a")],
        },
    }
    assert objects[0] == backup(OLD, "c", timeout="5m")


@pytest.mark.parametrize(
    ("resource", "desired", "said"),
    [
        (backup(OLD, "bad", timeout=5), NEW, "cannot convert bad to example.com/v1: spec.timeout"),
        (backup(OLD, "bad"), "example.com/v9", "has no version example.com/v9"),
        (backup("other.org/v1alpha1", "bad"), NEW, "has no version other.org/v1alpha1"),
        (backup(OLD, "bad", timeout="é" * 2**17), NEW, "Kubernetes allows 262144"),
    ],
)
def test_one_object_fails_the_review(webhook, resource, desired, said):
    response = webhook.review(asking(desired, backup(desired, "good"), resource))["response"]
    assert response.keys() == {"uid", "result"}
    assert response["result"]["status"] == "Failure"
    assert said in response["result"]["message"]


def test_rules_may_not_change_metadata(project):
    old, new = (obj(metadata=obj(**{key: "string"})) for key in ("name", "title"))
    rules = "[{old: metadata.name, new: metadata.title}]"
    project.pair(old, new, rules, top="integrations: [kubernetes]").generate()
    answer = webhook_of(project, "sample").review(asking("x.org/2", backup("x.org/1", "a")))
    assert "metadata.name: a conversion webhook may not" in answer["response"]["result"]["message"]


@pytest.mark.parametrize(
    ("review", "place"),
    [
        ([], "kind"),
        (asking(NEW, version="v2"), "apiVersion"),
        (asking(NEW) | {"request": None}, "request.uid"),
        (asking(None), "request.desiredAPIVersion"),
        (asking(NEW, 3), "request.objects.0.apiVersion"),
    ],
)
def test_what_is_no_review_is_refused(webhook, review, place):
    assert outcome_of(webhook.review, review) == f"contract_mismatch at {place}"
    answer = call(webhook.app, "POST", json.dumps(review))
    assert answer.status_code == 400
    assert place in answer.json()["message"]


def test_app_keeps_every_digit(webhook):
    number = "0.12345678901234567890123"
    body = json.dumps(asking(NEW, backup(OLD, "a", share="N"))).replace('"N"', number)
    assert f'"share":{number}' in call(webhook.app, "POST", body).text


def test_app_refuses_other_methods_broken_json_and_long_bodies(webhook):
    assert call(webhook.app, "GET", b"").status_code == 405
    assert call(webhook.app, "POST", b"{").status_code == 400
    body = json.dumps(asking(NEW))
    webhook.app.max_request_bytes = len(body)
    assert call(webhook.app, "POST", body).status_code == 200
    assert call(webhook.app, "POST", body + " ").status_code == 413


def drafted(project, old, new):
    versions = [
        {"name": name, "schema": {"openAPIV3Schema": obj(spec=spec)}}
        for name, spec in (("v1alpha1", old), ("v1", new))
    ]
    spec = {"group": "example.com", "versions": versions}
    project.write("crd.json", {"kind": "CustomResourceDefinition", "spec": spec})
    assert project.run("draft", "sample", "crd.json", "--accept").status == 0
    review = webhook_of(project.generate(), "sample").review

    def convert(resource, to):
        response = review(asking(to, resource))["response"]
        return response.get("convertedObjects", [response["result"]])[0]

    return convert


def test_draft_stashes_a_value_whose_type_has_no_converter(project):
    convert = drafted(project, obj(size="boolean"), obj(size=obj()))
    new = convert(backup(OLD, "a", size=True), NEW)
    assert (new["apiVersion"], new["spec"]) == (NEW, {})
    assert convert(new, OLD) == backup(OLD, "a", size=True)


@pytest.mark.parametrize("keyed", ["old", "new"])
def test_list_map_key_identifies_an_element(project, keyed):
    def spec(side, **more):
        keys = {"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}
        disks = {"type": "array", "items": obj(["name"], name="string", size="integer", **more)}
        return obj(disks=disks | (keys if side == keyed else {}))

    convert = drafted(project, spec("old"), spec("new", encrypt="boolean"))
    old = convert(backup(NEW, "a", disks=[{"name": "x", "size": 1, "encrypt": True}]), OLD)
    # Without the key, the size alone would make these one disk.
    old["spec"]["disks"] = [{"name": "y", "size": 1}, {"name": "x", "size": 2}]
    assert convert(old, NEW)["spec"]["disks"] == [
        {"name": "y", "size": 1},
        {"name": "x", "size": 2, "encrypt": True},
    ]


def test_only_an_applied_object_may_lack_required_fields(project):
    old = obj(["maxCount", "zone"], maxCount="integer", zone="string")
    new = obj(["max_count", "zone"], max_count="integer", zone="string", encrypt="boolean")
    convert = drafted(project, old, new)

    def managed(operation, version, **spec):
        resource = backup(version, "a", **spec)
        resource["metadata"]["managedFields"] = [{"manager": "m", "operation": operation}]
        return resource

    assert convert(managed("Apply", OLD, maxCount=2), NEW) == managed("Apply", NEW, max_count=2)
    partial = managed("Apply", NEW, zone="a", encrypt=True)
    there = convert(partial, OLD)
    assert there["spec"] == {"zone": "a"}
    assert convert(there, NEW) == partial
    emptied = managed("Apply", OLD) | {"spec": None}
    assert convert(emptied, NEW) == managed("Apply", NEW)
    assert "spec.zone" in convert(managed("Update", OLD, maxCount=2), NEW)["message"]
    assert "spec.maxCount" in convert(managed("Apply", OLD, maxCount="2"), NEW)["message"]


@pytest.mark.slow
@needs_kubernetes
def test_recipe_on_a_real_api_server(backups):
    folder = backups.root
    with cluster_in(folder) as cluster:
        [port] = free_ports(1)
        bundle = base64.b64encode((folder / "tls.crt").read_bytes()).decode()
        command, conversion = (
            Template(BLOCKS[name]).substitute(HOST=HOST, PORT=port, CA_BUNDLE=bundle)
            for name in ("webhook", "conversion")
        )
        with running([sys.executable, "-m", *shlex.split(command)], folder / "webhook.log", folder):
            cluster.wait_for(f"https://{HOST}:{port}", 405, "webhook.log")
            definition = YAML(typ="safe").load(BLOCKS["backups.yaml"])
            definition["spec"] |= YAML(typ="safe").load(conversion)["spec"]
            cluster.call("POST", DEFINITIONS, definition)
            old, new = (f"/apis/{version}/namespaces/default/backups" for version in (OLD, NEW))
            cluster.wait_for(old, 200, "server.log")
            cluster.call("POST", old, backup(OLD, "a", timeout="1.5s"))
            cluster.call("POST", new, backup(NEW, "b", timeoutSeconds=300, encrypt=True))
            specs = [[one["spec"] for one in cluster.call("GET", at)["items"]] for at in (old, new)]
            assert specs == [
                [{"timeout": "1.5s"}, {"timeout": "5m"}],
                [{}, {"timeoutSeconds": 300, "encrypt": True}],
            ]


PRESERVING = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
MAP = {"type": "object", "additionalProperties": {"type": "string"}}
FIXED, CLOSED = obj(zone="string"), obj(closed=True, zone="string")


@pytest.mark.parametrize(
    ("free", "rules", "mended"),
    [
        (MAP, "[{new: tags.zone}]", (FIXED, "[{old: tags}, {new: tags}]")),
        (PRESERVING, "[{new: tags.zone}]", (CLOSED, "[{new: tags.zone}]")),
        (FIXED | PRESERVING, "[]", (CLOSED, "[]")),
    ],
)
def test_keys_that_would_be_pruned_are_refused_until_they_are_stashed(project, free, rules, mended):
    def versions(fixed, rules):
        old, new = (obj(note="string", tags=tags) for tags in (free, fixed))
        top = "stash: note\nintegrations: [kubernetes]"
        return project.pair(old, new, rules, "unfit: omit\n    unknown_keys: drop", top=top)

    messages = [one["message"] for one in versions(FIXED, rules).refusals()]
    assert any("stores any key in tags" in one for one in messages)

    sample = versions(*mended).sample()
    stored = {"tags": {"zone": "a", "rack": "7"}}
    there = sample.adapt(stored, "2", "1")
    assert "rack" not in there.get("tags", {})
    assert sample.adapt(there, "1", "2") == stored
