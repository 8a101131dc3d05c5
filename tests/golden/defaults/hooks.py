from typing import Any


def step_id(step: dict[str, Any], path: tuple[str | int, ...]) -> str:
    return f"{step.get('run', 'step')}-{path[-1]}"
