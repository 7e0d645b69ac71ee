"""A player's disputes, and the case that a member is named to rule on."""
