"""SQLite, with one write lock in the process."""
