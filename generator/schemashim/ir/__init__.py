"""The intermediate form: a contract as plain data, which back ends print and commands read."""
