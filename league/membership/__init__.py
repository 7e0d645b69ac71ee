"""Members over time: joining, being imported, retiring, merging and being anonymised."""
