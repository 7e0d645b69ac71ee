"""A table as HTML. Nothing here sees more than a view that `seeing` gave out."""
