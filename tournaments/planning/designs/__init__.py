"""Seatings that algebra gives outright. Players are numbered from 0."""
