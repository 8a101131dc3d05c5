"""Marks the path parameters that may hold slashes in a document, by the application's routes."""

import json
import re
import sys
from pathlib import Path

from airflow.api_fastapi.execution_api.routes import execution_api_router
from fastapi.routing import iter_route_contexts


def mark(document):
    for route in iter_route_contexts(execution_api_router.routes):
        for name in re.findall(r"\{(\w+):path\}", route.path):
            for method in route.methods:
                operation = document["paths"][route.path_format][method.lower()]
                (parameter,) = (one for one in operation["parameters"] if one["name"] == name)
                parameter["x-multi-segment"] = True
    return document


if __name__ == "__main__":
    file = Path(sys.argv[1])
    file.write_text(json.dumps(mark(json.loads(file.read_bytes()))))
