"""The TypeScript package beside Ajv and zod: `python -m tests.bench.typescript`."""
