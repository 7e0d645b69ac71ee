"""What the club remembers between nights: past seasons, ratings, and each player's record."""
