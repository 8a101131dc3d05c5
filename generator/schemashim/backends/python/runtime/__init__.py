"""The code that generated packages run on. It needs only pydantic, jsonschema-rs and jiter."""
