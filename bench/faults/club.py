"""The run's club, and what its database holds afterwards. This runs in the site's own environment."""

import secrets

from django.db import transaction
from django.utils import timezone

from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.players.members import add_players
from league.players.models import Player
from league.players.setup import set_up_club
from league.players.sign_in import sign_in_path
from tournaments.events.entries import enter_all
from tournaments.events.models import Tournament
from tournaments.events.scheduling import schedule
from tournaments.tables.models import Move


def found(players: int) -> list[str]:
    set_up_club("Sample club", username="organiser", password=secrets.token_urlsafe())
    members = add_players([Player(name=f"Player {n + 1}") for n in range(players)], by=None)
    give_opening_chips({member.pk: 100_000 for member in members}, by=None)
    return [sign_in_path(member) for member in members]


def is_playing() -> bool:
    return Tournament.objects.filter(finished_at=None).exists()


@transaction.atomic
def keep_playing(first_game: int, hands: int, turn_seconds: int) -> None:
    """The site's own clock starts it, so that the open pages hear of it."""
    if is_playing():
        return
    number = Tournament.objects.count()
    tournament = schedule(
        by=None,
        name=f"Sample night {number + 1}",
        game=("bank", "seka")[(first_game + number) % 2],
        starts_at=timezone.now(),
        table_size=4,
        round_count=2,
        hands_per_round=hands,
        turn_seconds=turn_seconds,
        reserve_seconds=0,
        gap_seconds=0.3,
        break_seconds=1,
        buy_in=100,
    )
    enter_all(tournament, Player.objects.order_by("pk"), by=None)


def findings() -> dict[str, object]:
    verdict = verify()
    chosen = Move.objects.filter(how=Move.How.CHOSEN)
    return {
        "moves": list(chosen.values_list("key", "name", "amount", "version")),
        "timed_out": [
            f"{at:%H:%M:%S}" for at in Move.objects.exclude(how="chosen").values_list("at", flat=True)
        ],
        "statuses": list(Tournament.objects.values_list("status", flat=True)),
        "hands": verdict.hands,
        "problems": verdict.problems,
    }
