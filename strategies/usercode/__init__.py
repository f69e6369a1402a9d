"""A user's function and all that it reaches: its globals, closures, helpers and modules."""
