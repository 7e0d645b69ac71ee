"""Disputes, and the rulings that put mistakes right."""
