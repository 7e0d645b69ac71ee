from tournaments.events.models.adjustment import Adjustment, AdjustmentLine
from tournaments.events.models.announcement import Announcement
from tournaments.events.models.entry import Entry, KeepApart, Payment
from tournaments.events.models.result import Scorer, TableMove, TableResult
from tournaments.events.models.round import Round, Sitting
from tournaments.events.models.series import Series, SeriesNight
from tournaments.events.models.tournament import Tournament

__all__ = [
    "Adjustment",
    "AdjustmentLine",
    "Announcement",
    "Entry",
    "KeepApart",
    "Payment",
    "Round",
    "Scorer",
    "Series",
    "SeriesNight",
    "Sitting",
    "TableMove",
    "TableResult",
    "Tournament",
]
