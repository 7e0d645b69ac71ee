"""Running a tournament, from its entries to its prizes."""
