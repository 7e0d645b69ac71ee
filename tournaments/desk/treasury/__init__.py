"""The treasurer's pages: balances, statements, entries, payouts and the books."""
