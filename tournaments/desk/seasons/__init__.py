"""The desk's pages for a season: its prizes, its final, and what was played before the site."""
