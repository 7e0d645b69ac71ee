"""A site with three small feeds, to try the stream without any tournament."""
