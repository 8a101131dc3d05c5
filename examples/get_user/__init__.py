"""A tool that writes only version 3.0.0 of `specs/user`, and serves every version."""

from generated import user

SOURCE = "3.0.0"
TOOL_VERSION = "2.4.1"


def get_user(user_id: int) -> user.UserV3_0_0Dict:
    """Look a user up by id."""
    return {
        "id": user_id,
        "full_name": "Example User",
        "email_address": "user@example.com",
        "status": {"value": "active", "since": "2024-03-01"},
        "score": 0.9,
    }
