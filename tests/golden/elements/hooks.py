def shout(code: str) -> str:
    if code != code.lower():
        raise ValueError(code)
    return code.upper()


def whisper(code: str) -> str:
    if code != code.upper():
        raise ValueError(code)
    return code.lower()
