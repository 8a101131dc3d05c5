"""The converters. Each module has one converter's options, type checks and description."""
