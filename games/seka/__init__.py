"""Seka: three cards each, betting, and a svara on a tie. See docs/rules/seka.md."""
