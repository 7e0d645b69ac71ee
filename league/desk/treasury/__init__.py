"""The treasurer's pages: balances, statements, entries and the books."""
