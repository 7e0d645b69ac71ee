"""Standings as files, as a table for another site, and as previews of links."""
