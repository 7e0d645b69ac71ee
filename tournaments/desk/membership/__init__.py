"""Members over time: joining, retiring, merging and being forgotten. These span every app below."""
