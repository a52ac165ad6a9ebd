"""Graph rewrites, one a file. Each is a function that changes a `Graph` in place."""
