"""Tables that members open themselves. Each is a tournament of its own kind, with one round and one table."""
