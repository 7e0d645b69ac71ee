"""Points, standings and ratings, fed with results."""
