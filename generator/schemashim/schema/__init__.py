"""JSON Schemas: every draft as one self-contained document, its shapes, and proofs about it."""
