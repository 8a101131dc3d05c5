"""A real Kubernetes API server with its etcd, and a webhook for it. All listen on loopback only."""

import base64
import shutil
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

needs_kubernetes = pytest.mark.skipif(
    not all(map(shutil.which, ("kube-apiserver", "etcd", "openssl"))),
    reason="needs kube-apiserver, etcd and openssl",
)

HOST = "127.0.0.1"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


@contextmanager
def running(argv, log, cwd):
    with log.open("wb") as output:
        process = subprocess.Popen(argv, cwd=cwd, stdout=output, stderr=subprocess.STDOUT)
        try:
            yield
        finally:
            process.kill()  # Nothing is kept, and a graceful stop can take a minute.
            process.wait()


class Cluster:
    def __init__(self, folder, client):
        self.folder = folder
        self.client = client

    def call(self, method, path, body=None, media_type="application/json", **params):
        headers = {"content-type": media_type}
        answer = self.client.request(method, path, json=body, headers=headers, params=params)
        assert answer.is_success, answer.text
        return answer.json()

    def wait_for(self, url, status, log):
        deadline = time.monotonic() + 45
        while time.monotonic() < deadline:
            try:
                if self.client.get(url, timeout=2).status_code == status:
                    return
            except httpx.TransportError:
                pass
            time.sleep(0.1)
        pytest.fail(f"{url} is not ready:\n{(self.folder / log).read_text()[-3000:]}")

    @contextmanager
    def webhook(self, application, cwd):
        """Serves `module:app`, and gives a CRD's `spec.conversion` for it."""
        [port] = free_ports(1)
        certificate = self.folder / "tls.crt"
        argv = [sys.executable, "-m", "uvicorn", application, f"--host={HOST}", f"--port={port}"]
        argv += [f"--ssl-certfile={certificate}", f"--ssl-keyfile={self.folder / 'tls.key'}"]
        url = f"https://{HOST}:{port}/convert"
        with running(argv, self.folder / "webhook.log", cwd):
            self.wait_for(url, 405, "webhook.log")
            config = {"url": url, "caBundle": base64.b64encode(certificate.read_bytes()).decode()}
            webhook = {"conversionReviewVersions": ["v1"], "clientConfig": config}
            yield {"strategy": "Webhook", "webhook": webhook}


@contextmanager
def cluster_in(folder):
    """One key serves for TLS and for signing tokens."""
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 1 -keyout tls.key -out tls.crt"
        f" -subj /CN=test -addext subjectAltName=IP:{HOST}"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True, timeout=30)
    token = base64.b32encode(ssl.RAND_bytes(20)).decode()
    (folder / "tokens.csv").write_text(f"{token},test,test,system:masters\n")
    store, peer, port = free_ports(3)
    etcd = (
        f"etcd --data-dir=etcd --unsafe-no-fsync --listen-client-urls=http://{HOST}:{store}"
        f" --advertise-client-urls=http://{HOST}:{store} --listen-peer-urls=http://{HOST}:{peer}"
        f" --initial-advertise-peer-urls=http://{HOST}:{peer}"
        f" --initial-cluster=default=http://{HOST}:{peer}"
    )
    server = (
        f"kube-apiserver --etcd-servers=http://{HOST}:{store} --secure-port={port}"
        f" --bind-address={HOST} --advertise-address={HOST} --endpoint-reconciler-type=none"
        " --tls-cert-file=tls.crt --tls-private-key-file=tls.key --token-auth-file=tokens.csv"
        " --service-account-key-file=tls.key --service-account-signing-key-file=tls.key"
        f" --service-account-issuer=https://{HOST}:{port} --service-cluster-ip-range=10.0.0.0/24"
        " --authorization-mode=RBAC --enable-priority-and-fairness=false"
    )
    with (
        running(etcd.split(), folder / "etcd.log", folder),
        running(server.split(), folder / "server.log", folder),
        httpx.Client(
            base_url=f"https://{HOST}:{port}",
            headers={"authorization": f"Bearer {token}"},
            verify=ssl.create_default_context(cafile=folder / "tls.crt"),
            trust_env=False,
            timeout=15,
        ) as client,
    ):
        cluster = Cluster(folder, client)
        cluster.wait_for("/api/v1/namespaces/default", 200, "server.log")
        yield cluster
