"""Entering the chips of tables that play with real cards."""
