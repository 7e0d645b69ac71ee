"""Settings, addresses, the servers and the `trikon` program."""
