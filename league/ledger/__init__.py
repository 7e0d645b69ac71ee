"""Accounts and transfers. Nothing else writes a balance."""
