"""The stream to open pages, and the clock's heartbeat."""
