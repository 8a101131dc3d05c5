"""uvicorn examples.get_user.web:app"""

from fastapi import FastAPI

from examples.get_user import SOURCE, TOOL_VERSION, get_user
from generated.user.http import VersionMiddleware

app = FastAPI()
app.get("/users/{user_id}", response_model=None)(get_user)
app.add_middleware(
    VersionMiddleware, paths=["/users/{user_id}"], source=SOURCE, tool_version=TOOL_VERSION
)
