"""The desk's view of a code for another device, which changes once the code is used."""

from typing import Any

from league.live.feeds import register, template_feed
from league.players.models import DeskCode
from league.players.sign_in_codes import group_digits, live_desk_codes


def desk_code_context(player_id: int) -> dict[str, Any]:
    code = DeskCode.objects.filter(player=player_id).order_by("pk").last()
    digits = group_digits(code.digits) if code and live_desk_codes().filter(pk=code.pk).exists() else ""
    return {"player_id": player_id, "code": code, "digits": digits}


register(
    template_feed("desk_code", "player", "admin/players/desk_code.html", desk_code_context, staff_only=True)
)
