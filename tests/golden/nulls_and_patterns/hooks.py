def same(value: str) -> tuple[str]:
    return (value,)
