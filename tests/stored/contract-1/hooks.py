def same(value: str) -> str:
    return value
