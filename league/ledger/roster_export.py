"""The members and their club chips as a spreadsheet, which imports again with no change."""

from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.models import Account
from league.players.models import Player
from league.players.role_admin import actor
from league.players.roster.headings import Column
from league.sheets.writing import sheet_response


def export_players(request: HttpRequest, extension: str) -> HttpResponse:
    balances = dict(Account.objects.filter(kind=Account.Kind.MEMBER).values_list("player_id", "balance"))
    columns = [Column.NAME, Column.NICKNAME, Column.EMAIL, Column.PHONE, Column.CHIPS, Column.ID]
    rows = [
        (player.name, player.nickname, player.email, player.phone, balances.get(player.pk, 0), player.pk)
        for player in Player.objects.members().order_by("name_key", "pk")
    ]
    name = f"{_('Players')} {timezone.localdate()}"
    response = sheet_response(name, extension, [column.label for column in columns], rows)
    record(actor(request), gettext_noop("Exported the players"), players=len(rows))
    return response
