"""The converters that adapters call. Each takes a valid value, and `at`, its path for errors."""
