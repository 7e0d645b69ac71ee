from tournaments.events.models.act import Act
from tournaments.events.models.adjustment import Adjustment, AdjustmentLine
from tournaments.events.models.chair_swap import ChairSwap
from tournaments.events.models.elimination import ChairChange, Elimination
from tournaments.events.models.entry import Entry, KeepApart, Payment
from tournaments.events.models.money import Bounty, DealShare, TopUp
from tournaments.events.models.open_table import OpenTableLimits
from tournaments.events.models.round import Round, RoundEntry, Scorer, TableMove, TableResult
from tournaments.events.models.series import Series, SeriesNight
from tournaments.events.models.sign_up_link import SignUpLink
from tournaments.events.models.start import Start
from tournaments.events.models.structure import SavedStructure
from tournaments.events.models.tournament import Announcement, Tournament
