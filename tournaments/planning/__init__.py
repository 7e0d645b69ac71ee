"""Plain functions: table sizes, seating, places and prizes."""
