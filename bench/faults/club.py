"""The run's club, and what its database holds afterwards. This runs in the site's own environment."""

import secrets
from collections.abc import Iterator

from django.db import transaction
from django.utils import timezone

from games.catalogue import GAMES
from league.ledger.models import Account
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.messaging import services
from league.messaging.contacts import link_telegram
from league.messaging.models import ChannelState, Message
from league.online.secrets import set_secret
from league.online.ssh_keys import public_key
from league.outside.access import PRIVATE_KEY, switch_on
from league.outside.address import current_access
from league.outside.models import OutsideAccess
from league.players.club import change_club
from league.players.members import add_players
from league.players.models import Player, User
from league.players.setup import set_up_club
from league.players.sign_in import login_for, sign_in_path
from tests.harness.messengers import PASSWORD, TOKEN
from tests.harness.static_hosts import USER
from tournaments.api.tokens import make_token
from tournaments.events.entries import enter_all
from tournaments.events.formats import FORMATS
from tournaments.events.models import Tournament
from tournaments.events.scheduling import schedule
from tournaments.payouts.models import Payout
from tournaments.publishing.destinations import OWN_KEY, save_destination
from tournaments.publishing.models import Destination
from tournaments.publishing.sending import next_try
from tournaments.publishing.static_copy import last_copy
from tournaments.tables.models import Move

OPENING_CHIPS = 1_000_000
SHORT_NIGHT = {"round_count": 2, "hands_per_round": 2}
SHORT_NIGHT |= {"levels": [50, 100, 200, 400, 800, 1600], "level_hands": 1, "level_minutes": 30}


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
            f"{at:%H:%M:%S} by the site's clock"
            for at in Move.objects.exclude(how="chosen").values_list("at", flat=True)
        ],
        "statuses": list(Tournament.objects.exclude(kind="void").values_list("status", flat=True)),
        "hands": verdict.hands,
        "problems": verdict.problems,
    }


def open_tunnel(command: str, address: str, host_key: str, private_key: str) -> None:
    with transaction.atomic():
        set_secret(PRIVATE_KEY, private_key)
        switch_on("ssh", command=command, address=address, by=None)
        OutsideAccess.objects.update(host_key=host_key)


def is_tunnel_working() -> bool:
    return current_access().working_since is not None


@transaction.atomic
def publish_to(host: dict[str, str], host_key: str) -> str:
    """Gives the key that the server is to let in."""
    save_destination(**host, user=USER, password="", address="https://club.invalid/", by=None)
    Destination.objects.update(host_key=host_key)
    return public_key(OWN_KEY)


def gather(size: int, mail_port: int, group_address: str) -> dict[str, object]:
    """Every other member has Telegram, under their own id. The rest have e-mail."""
    change_club(by=None, allows_open_tables=True)
    services.connect_bot(TOKEN, by=None)
    services.connect_mail("club@club.test", "127.0.0.1", mail_port, "club", PASSWORD, by=None)
    services.add_apprise(group_address, by=None)
    members = add_players([Player(name=f"Player {n + 1}") for n in range(size)], by=None)
    give_opening_chips({member.pk: OPENING_CHIPS for member in members}, by=None)
    for member in members[::2]:
        link_telegram(member, member.pk)
    for member in members[1::2]:
        Player.objects.filter(pk=member.pk).update(email=f"{member.pk}@club.test")

    def token(user: User) -> str:
        return make_token(user, "Sample", by=None)[1]

    return {
        "token": token(User.objects.get(username="organiser")),
        "members": [(one.pk, token(login_for(one)), sign_in_path(one)) for one in members],
        "opening_chips": OPENING_CHIPS,
        "programmes": list(programmes()),
    }


def programmes() -> Iterator[tuple[str, str, bool, dict[str, object]]]:
    """Every game in every format, so that a new one is played with no change here."""
    for format in FORMATS.values():
        for name, game in GAMES.items():
            settings = {key: value for key, value in SHORT_NIGHT.items() if key in format.settings}
            yield (
                name,
                format.name,
                format.eliminates,
                settings | {"house_rules": dict(format.required_rules(game))},
            )


def is_all_noticed() -> bool:
    """Whether the results and the prizes of the last nights are in the outbox."""
    latest = Payout.objects.filter(amount__gt=0).order_by("-pk")[:6]
    return all(
        Message.objects.filter(
            scope=one.entry.tournament.topic, topic="prize", player=one.entry.player
        ).exists()
        for one in latest
    )


def is_waiting_to_send() -> bool:
    due = [next_try(Destination.objects.get()), *ChannelState.objects.values_list("retry_at", flat=True)]
    due += Message.objects.filter(status__in=Message.UNSENT).values_list("due_at", flat=True)
    return any(at and at > timezone.now() for at in due)


def is_all_sent() -> bool:
    is_published = next_try(Destination.objects.get()) is None
    return is_published and not Message.objects.filter(status__in=Message.UNSENT).exists()


def club_findings() -> dict[str, object]:
    members = Account.objects.filter(kind=Account.Kind.MEMBER)
    return {
        "balances": list(members.values_list("player", "balance")),
        "nights": list(Tournament.objects.listed().values_list("name", flat=True)),
        "sent": Message.objects.filter(status=Message.Status.SENT).count(),
        "published": dict(last_copy("host").digests) if Destination.objects.get().published_at else {},
    }
