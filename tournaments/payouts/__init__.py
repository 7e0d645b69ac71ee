"""What a finished tournament gives each player."""
