"""The operations and their fields, a module for each kind of thing. Docstrings here go into the schema."""
