"""Adding and changing members."""

from django.db import transaction

from league.audit.trail import record
from league.players.models import Player
from league.players.roles import Actor, Role, require_role


@transaction.atomic
def add_player(
    name: str, *, nickname: str = "", email: str = "", phone: str = "", is_bot: bool = False, by: Actor
) -> Player:
    require_role(by, Role.ORGANISER)
    player = Player.objects.create(
        name=name, nickname=nickname, email=email, phone=phone, is_bot=is_bot, label=name
    )
    record(by, "Added a player", player)
    return player
