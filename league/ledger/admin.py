"""A member who is added at the desk gets the club's welcome chips."""

from league.ledger.opening_balances import admit_member
from league.players.admin.players import PlayerAdmin

PlayerAdmin.add_member = staticmethod(admit_member)
