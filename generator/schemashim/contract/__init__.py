"""From `contract.yaml` to a typed contract."""
