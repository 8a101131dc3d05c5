"""Cluster API's MachineHealthCheck on a real API server, with the drafted contract as its webhook."""

import random

import pytest
from ruamel.yaml import YAML

from tests.corpus.data import DATA
from tests.support.kubernetes import DEFINITIONS, cluster_in, needs_kubernetes
from tests.support.project import Project

pytestmark = [
    pytest.mark.skipif(not DATA.exists(), reason="needs the shared data"),
    needs_kubernetes,
]

CRD = DATA / "cluster-api/machinehealthchecks.yaml"
OLD, NEW = "v1beta1", "v1beta2"
OTHER = {OLD: NEW, NEW: OLD}
GROUP = "cluster.x-k8s.io"
STASH = "schemashim/stash"
COUNT = 24


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with cluster_in(tmp_path_factory.mktemp("cluster")) as running:
        yield running


@pytest.fixture(scope="module")
def conversion(cluster, tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("project"))
    done = project.run("draft", "sample", CRD, "--accept")
    assert done.status == 0, done.said
    project.generate()
    with cluster.webhook("generated.sample.kubernetes:app", project.root) as served:
        yield served


@pytest.fixture(scope="module", params=[OLD, NEW], ids="{} is stored".format)
def url(request, cluster, conversion):
    """Defines the resource, under a plural of its own, and gives its collection in a version."""
    plural = f"checks{request.param}"
    spec = YAML(typ="safe").load(CRD)["spec"]
    names = {"kind": f"Check{request.param}", "plural": plural}
    spec |= {"names": names, "conversion": conversion}
    for version in spec["versions"]:
        version["storage"] = version["name"] == request.param
    cluster.call("POST", DEFINITIONS, {"metadata": {"name": f"{plural}.{GROUP}"}, "spec": spec})

    def collection(version):
        return f"/apis/{GROUP}/{version}/namespaces/default/{plural}"

    cluster.wait_for(collection(OLD), 200, "server.log")
    return collection


def some(rng, **fields):
    """At least one of the fields."""
    return dict(rng.sample(sorted(fields.items()), rng.randint(1, len(fields))))


def timeouts(rng, key, values):
    kinds = rng.sample(["Disk", "Memory", "Network", "Pid"], rng.randint(1, 3))
    return [{"type": kind, "status": "False", key: rng.choice(values)} for kind in kinds]


def conditions(rng, **more):
    common = {"status": "True", "lastTransitionTime": "2026-01-02T03:04:05Z"}
    kinds = rng.sample(["Ready", "Paused", "Allowed"], rng.randint(1, 3))
    return [common | {"type": kind} | more for kind in kinds]


def old_parts(rng):
    durations = ["300s", "5m", "1h0m0s", "1.5s", "250ms", "0", "-1s", "soon"]
    template = {"apiVersion": "example.com/v1", "kind": "Reboot", "name": "hard"}
    spec = some(
        rng,
        maxUnhealthy=rng.choice([3, "40%"]),
        nodeStartupTimeout=rng.choice(durations),
        unhealthyRange="[1-4]",
        unhealthyConditions=rng.choice([[], *[timeouts(rng, "timeout", durations)] * 3]),
        unhealthyMachineConditions=timeouts(rng, "timeout", durations),
        remediationTemplate=rng.choice([{}, template, template])
        | some(rng, namespace="a", uid="1"),
    )
    status = some(
        rng,
        conditions=conditions(rng, **some(rng, severity="Info", reason="Fine", message="Ok")),
        v1beta2={"conditions": conditions(rng, reason="Fine", message="")},
        observedGeneration=rng.choice([0, 2**53 + 1]),
        targets=["a", "b"],
    )
    return spec, status


def new_parts(rng):
    seconds = [0, 90, 300, 2**31 - 1]
    checks = some(
        rng,
        nodeStartupTimeoutSeconds=rng.choice(seconds),
        unhealthyNodeConditions=timeouts(rng, "timeoutSeconds", seconds),
        unhealthyMachineConditions=timeouts(rng, "timeoutSeconds", seconds),
    )
    remediation = some(
        rng,
        templateRef={"apiVersion": "example.com/v1", "kind": "Reboot", "name": "soft"},
        triggerIf=some(
            rng, unhealthyInRange="[2-3]", unhealthyLessThanOrEqualTo=rng.choice([1, "100%"])
        ),
    )
    status = some(
        rng,
        conditions=conditions(rng, reason="Fine", **some(rng, observedGeneration=4), message=""),
        deprecated={"v1beta1": {"conditions": conditions(rng, severity="Error")}},
        observedGeneration=2**53 + 1,
        currentHealthy=2,
    )
    return some(rng, checks=checks, remediation=remediation), status


def seeded(rng, version):
    spec, status = old_parts(rng) if version == OLD else new_parts(rng)
    spec |= {"clusterName": "one", "selector": {"matchLabels": {"pool": "a"}}}
    return {"spec": spec, "status": status, "notes": rng.choice([{}, {"owner": "Åse"}])}


def content(resource):
    notes = dict(resource["metadata"].get("annotations", {}))
    notes.pop(STASH, None)
    return {"spec": resource["spec"], "status": resource.get("status"), "notes": notes}


def test_objects_lose_nothing_through_either_version(cluster, url):
    rng = random.Random(24)
    homes = {f"check-{index}": (OLD, NEW)[index % 2] for index in range(COUNT)}
    expected = {name: seeded(rng, home) for name, home in homes.items()}

    def assert_listed():
        for version in (OLD, NEW):
            items = {
                one["metadata"]["name"]: one for one in cluster.call("GET", url(version))["items"]
            }
            assert items.keys() == homes.keys()
            for name, item in items.items():
                if homes[name] == version:
                    assert content(item) == expected[name], name
                assert item["spec"]["clusterName"] == expected[name]["spec"]["clusterName"]

    def write(name, version, parts):
        """Spec and status have an endpoint each."""
        for part, suffix in (("spec", ""), ("status", "/status")):
            resource = cluster.call("GET", f"{url(version)}/{name}")
            cluster.call("PUT", f"{url(version)}/{name}{suffix}", resource | {part: parts[part]})

    kind = cluster.call("GET", url(OLD))["kind"].removesuffix("List")
    for name, home in homes.items():
        metadata = {"name": name, "annotations": expected[name]["notes"]}
        head = {"apiVersion": f"{GROUP}/{home}", "kind": kind, "metadata": metadata}
        cluster.call("POST", url(home), head | {"spec": expected[name]["spec"]})
        write(name, home, expected[name])
    assert_listed()

    # Clients of the other version edit fields that both versions have.
    for name, home in homes.items():
        path = f"{url(OTHER[home])}/{name}"
        resource = cluster.call("GET", path)
        resource["spec"]["clusterName"] = expected[name]["spec"]["clusterName"] = "two"
        cluster.call("PUT", path, resource)
        patch = {"status": {"expectedMachines": 7}}
        cluster.call("PATCH", f"{path}/status", patch, "application/merge-patch+json")
        expected[name]["status"]["expectedMachines"] = 7
    assert_listed()

    # They edit a field that is converted.
    for name, home in homes.items():
        spec = expected[name]["spec"]
        if home == OLD:
            patch = {"checks": {"nodeStartupTimeoutSeconds": 45}}
            spec["nodeStartupTimeout"] = "45s"
        else:
            patch = {"nodeStartupTimeout": "45s"}
            spec.setdefault("checks", {})["nodeStartupTimeoutSeconds"] = 45
        path = f"{url(OTHER[home])}/{name}"
        cluster.call("PATCH", path, {"spec": patch}, "application/merge-patch+json")
    assert_listed()

    # They replace everything, and then read back what they wrote.
    homes.update({name: OTHER[home] for name, home in homes.items()})
    for name, home in homes.items():
        expected[name] = seeded(rng, home) | {"notes": expected[name]["notes"]}
        write(name, home, expected[name])
    assert_listed()


def test_server_side_apply_moves_to_another_version(cluster, url):
    """The API server then asks for the conversion of objects without their required fields."""
    kind = cluster.call("GET", url(OLD))["kind"].removesuffix("List")

    def apply(manager, version, suffix="", **parts):
        head = {"apiVersion": f"{GROUP}/{version}", "kind": kind, "metadata": {"name": "applied"}}
        path, media_type = f"{url(version)}/applied{suffix}", "application/apply-patch+yaml"
        return cluster.call(
            "PATCH", path, head | parts, media_type, fieldManager=manager, force="true"
        )

    common = {"clusterName": "one", "selector": {"matchLabels": {"pool": "a"}}}
    old = common | {"nodeStartupTimeout": "300s", "maxUnhealthy": "40%"}
    new = common | {"checks": {"nodeStartupTimeoutSeconds": 90}}
    apply("operator", OLD, spec=old)
    apply("controller", NEW, "/status", status={"currentHealthy": 2})
    assert apply("operator", OLD, spec=old | {"clusterName": "two"})["spec"] == old | {
        "clusterName": "two"
    }
    # What a manager no longer applies is removed, in whichever version it was written.
    moved = apply("operator", NEW, spec=new)
    assert (moved["spec"], moved["status"]) == (new, {"currentHealthy": 2})
    back = apply("operator", OLD, spec=old)
    assert (back["spec"], back["status"]["currentHealthy"]) == (old, 2)
