"""Series of tournaments, and copies of one."""
