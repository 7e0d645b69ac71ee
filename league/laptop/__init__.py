"""The computer that runs a club by itself: letting phones in, staying awake, and stopping."""
