"""The rule books, as illustrated pages."""
