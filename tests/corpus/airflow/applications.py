"""The execution API as Airflow serves it, and its newest version behind the middleware."""

import contextlib

import httpx
from airflow.api_fastapi.common.dagbag import create_dag_bag
from airflow.api_fastapi.common.exceptions import init_error_handlers
from airflow.api_fastapi.execution_api.app import create_task_execution_api_app, lifespan
from airflow.api_fastapi.execution_api.routes import execution_api_router
from airflow.api_fastapi.execution_api.versions import bundle
from fastapi import Depends, FastAPI
from fastapi.responses import JSONResponse
from generated.airflow.http import VersionMiddleware


def under_cadwyn():
    return create_task_execution_api_app()


async def as_newest():
    """Some handlers ask Cadwyn for the caller's version."""
    bundle.api_version_var.set(bundle.versions[0].value)


def report_crash(request, error):
    return JSONResponse({"message": repr(error)}, 500)


def behind_middleware():
    """Airflow's handlers in plain FastAPI, where each of its version changes counts as applied."""
    app = FastAPI(lifespan=lifespan, dependencies=[Depends(as_newest)])
    app.include_router(execution_api_router)
    init_error_handlers(app)
    app.add_exception_handler(Exception, report_crash)
    app.state.dag_bag = create_dag_bag()
    app.add_middleware(VersionMiddleware)
    return app


@contextlib.asynccontextmanager
async def client_of(app):
    async with app.router.lifespan_context(app):
        transport = httpx.ASGITransport(app, raise_app_exceptions=False)
        async with httpx.AsyncClient(transport=transport, base_url="http://airflow") as client:
            yield client
