"""Real servers and real clients: HTTP on 127.0.0.1, and MCP over stdio."""

import asyncio
import socket
import sys
import threading
from contextlib import contextmanager

import django.conf
import django.core.asgi
import django.core.wsgi
import django.urls
import httpx
import uvicorn
from mcp import Client, StdioServerParameters
from werkzeug.serving import make_server

urlpatterns = []


def _client(port):
    return httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=30)


@contextmanager
def serve_asgi(app):
    listener = socket.create_server(("127.0.0.1", 0))
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    try:
        with _client(listener.getsockname()[1]) as client:
            yield client
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def serve_wsgi(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    thread = threading.Thread(target=server.serve_forever, args=(0.01,))
    thread.start()
    try:
        with _client(server.server_port) as client:
            yield client
    finally:
        server.shutdown()
        thread.join()


def configure_django():
    """Django takes its settings once in a process, so all tests share these."""
    if django.conf.settings.configured:
        return
    django.conf.settings.configure(
        ROOT_URLCONF=__name__,
        ALLOWED_HOSTS=["127.0.0.1"],
        REST_FRAMEWORK={
            "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
            "DEFAULT_AUTHENTICATION_CLASSES": [],
            "UNAUTHENTICATED_USER": None,
        },
    )
    django.setup()


def django_applications(views):
    """For WSGI and for ASGI, with these views by path. Django has one set for each process."""
    configure_django()
    urlpatterns[:] = [django.urls.path(path, view) for path, view in views.items()]
    django.urls.clear_url_caches()
    return django.core.wsgi.get_wsgi_application(), django.core.asgi.get_asgi_application()


def over_mcp(arguments, folder, calls, env=None):
    """The listed tools by name, and the result of each call."""

    async def session():
        server = StdioServerParameters(command=sys.executable, args=arguments, cwd=folder, env=env)
        async with Client(server) as client:
            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            return listed, [await client.call_tool(*call) for call in calls]

    return asyncio.run(session())
