"""Stopping the site from the desk."""

from league import hooks


def is_play_on() -> bool:
    return hooks.is_tournament_running() or hooks.has_open_hand()
