"""A small club in mid-play, with values that are awkward to store."""

from decimal import Decimal

from django.utils import timezone

from league.audit.trail import record
from league.ledger.models import Account
from league.ledger.opening_balances import give_opening_chips
from league.players.logo import set_logo
from league.players.members import add_players
from league.players.models import Player
from league.players.setup import set_up_club
from league.players.sign_in import sign_in_path
from league.seasons.lifecycle import save_season
from league.seasons.models import Season
from tests.nights import play, play_until, start_night, unclosed_tables
from tournaments.events.models import Tournament
from tournaments.events.pausing import pause, resume
from tournaments.rehearsal.demo import LOGO
from tournaments.tables.models import Move

NAMES = ["Пётр Образцов", 'Sample "quoted" \\ player', "Sample player 🂡", "Анна Образцова"]
AWKWARD = {"float": 0.1 + 0.2, "large": 2**60 + 1, "nothing": None, "text": "a\nb\u2028c", "list": [1, "1"]}


def fill():
    """One finished night, and one paused with a hand open. Returns a player's sign-in link."""
    set_up_club("Sample club", username="organiser", password="correct horse")
    set_logo(LOGO.read_bytes(), by=None)
    players = add_players([Player(name=name) for name in NAMES], by=None)
    give_opening_chips({player.pk: 1000 for player in players}, by=None)
    save_season(Season(name="Sample season", starts_on=timezone.localdate()), by=None)
    short = {"round_count": 1, "hands_per_round": 2, "buy_in": 100}
    play_until(start_night(players, game="seka", weight=Decimal("1.15"), **short))
    night = start_night(players, turn_seconds=600, **short)
    play(unclosed_tables(night)[0], "bet 20")
    pause(night, by=None)
    record(None, "Set up the club", reason="", **AWKWARD)
    # The highest id now belongs to no row.
    Player.objects.create(pk=None, name="Deleted").delete()
    return sign_in_path(players[0])


def play_on():
    """Finish the open night, and add a player. Returns the statuses, and the new player's id."""
    night = Tournament.objects.get(status="running")
    resume(night, by=None)
    play_until(night)
    (newcomer,) = add_players([Player(name="Newcomer")], by=None)
    return list(Tournament.objects.values_list("status", flat=True)), newcomer.pk


def summary():
    """What a member would notice, in words that outlast a change to the tables."""
    return {
        "players": [[player.name, sign_in_path(player)] for player in Player.objects.order_by("pk")],
        "balances": list(Account.objects.order_by("pk").values_list("balance", flat=True)),
        "moves": [[str(move), move.at.isoformat()] for move in Move.objects.order_by("pk")],
        "nights": [[night.status, str(night.weight)] for night in Tournament.objects.order_by("pk")],
    }
