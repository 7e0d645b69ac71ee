"""Every kind of page and list in a club from `club_history`, and who opens it."""

from django.conf import settings
from django.test import Client
from django.utils import timezone

from league.ledger.accounts import house, issuer
from league.ledger.models import Transfer
from league.players.models import Player, User
from league.players.sign_in import login_for
from tournaments.disputes.models import Dispute
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand, Table

VISITOR = """
    / /games/ /games/seka/ /calendar/ /calendar/{month}/ /calendar.ics /tournaments/ /tournaments/?page=999
    /tournaments/{past}/ /tournaments/{now}/ /tournaments/{next}/ /tournaments/{past}/seating/
    /tournaments/{now}/seating/ /tournaments/{now}/projector/ /tournaments/{past}/rules/
    /tournaments/{past}/share/ /tournaments/{now}/rounds/1/list/ /tournaments/{now}/rounds/1/slips/
    /embed/en/tournaments/{past}/ /embed/en/season/ /tables/{table}/ /tables/{old_table}/hands/ /hands/{hand}/
    /season/ /season/{season}/ /season/{season}/?page=999 /season/archive/ /season/{season}/nights/
    /season/{season}/share/ /season/{season}/players/{regular}/ /players/ /players/?page=999
    /players/?q=player+1 /players/ratings/ /players/ratings/seka/?page=999 /players/{regular}/
    /players/{member}/ /players/{regular}/results/ /players/{regular}/opponents/
"""
PLAYER = """
    / /tournaments/{now}/ /tournaments/{past}/ /tables/{table}/ /players/{regular}/ /hands/ /hands/?page=9999
    /hands/?tournament={past} /hands/{hand}/ /me/chips/ /me/chips/?since={day} /disputes/
"""
STAFF = """
    /admin/ /admin/backups/ /admin/roster/import/ /admin/members/requests/ /admin/members/{member}/merge/
    /admin/members/{member}/retire/ /admin/players/club/1/change/ /admin/players/user/
    /admin/players/user/add/ /admin/players/player/ /admin/players/player/?q=player+1
    /admin/players/player/{regular}/change/ /admin/players/player/{regular}/card/ /admin/chips/balances/
    /admin/chips/balances/?q=player+1&show=chips&order=-balance /admin/chips/balances/issue/
    /admin/chips/balances/move/ /admin/chips/balances/{regular}/ /admin/chips/books/
    /admin/chips/books/accounts/{issuer}/ /admin/chips/books/accounts/{issuer}/?page=999
    /admin/chips/books/accounts/{house}/?since={day} /admin/chips/journal/ /admin/chips/journal/?page=999
    /admin/chips/journal/?since={day} /admin/chips/journal/{posting}/ /admin/chips/prizes/
    /admin/chips/prizes/{past}/ /admin/chips/prizes/{past}/accounts/ /admin/trail/ /admin/trail/?q=night
    /admin/trail/?q=player+1 /admin/trail/?since={day} /admin/seasons/season/
    /admin/seasons/season/{season}/change/ /admin/seasons/season/{season}/prizes/
    /admin/seasons/season/{season}/final/ /admin/seasons/night/ /admin/seasons/night/add/
    /admin/seasons/openingpoints/ /admin/seasons/openingpoints/add/ /admin/disputes/dispute/
    /admin/disputes/dispute/{dispute}/ /admin/disputes/ruling/ /admin/disputes/ruling/add/
    /admin/disputes/ruling/add/{past}/ /admin/events/series/ /admin/events/tournament/
    /admin/events/tournament/?status__exact=finished&q=night /admin/events/tournament/add/
    /admin/events/tournament/{past}/ /admin/events/tournament/{now}/ /admin/events/tournament/{next}/
    /admin/events/tournament/{next}/change/ /admin/events/tournament/{next}/check-in/
    /admin/events/tournament/{next}/plan/
"""
API = """
    players/ players/{regular}/statement/ seasons/ seasons/{season}/standings/ ratings/ series/ tournaments/
    tournaments/{past}/standings/ tournaments/{past}/rounds/ tournaments/{past}/prizes/
    tournaments/{past}/payouts/ entries/ entries/?tournament={past} entries/?player={regular} tables/
    tables/?closed=false tables/{table}/ hands/ hands/?tournament={past} hands/?player={regular}
    hands/{hand}/steps/ ledger/accounts/ ledger/accounts/?kind=member ledger/transfers/
    ledger/transfers/?chips=club ledger/transfers/?account={issuer} ledger/transfers/?at_from={day}T00:00Z
    disputes/ rulings/
"""


def addresses() -> dict[str, list[str]]:
    """By who opens them. The player is a regular, and a page number past the end gives the last page."""
    status = Tournament.Status
    finished = Tournament.objects.filter(status=status.FINISHED).order_by("pk")
    past, regular = finished[finished.count() // 2], _regular()
    hand = Hand.objects.filter(table__tournament=past, seats__player=regular).latest("pk")
    day = timezone.localdate(past.starts_at)
    names = {
        "past": past.pk,
        "now": Tournament.objects.get(status=status.RUNNING).pk,
        "next": Tournament.objects.get(status=status.SCHEDULED).pk,
        "season": past.season_id,
        "day": day.isoformat(),
        "month": f"{day.year}/{day.month}",
        "regular": regular.pk,
        "member": Player.objects.latest("pk").pk,
        "table": Table.objects.get(closed=False, seats__participant__player=regular).pk,
        "old_table": hand.table_id,
        "hand": hand.pk,
        "issuer": issuer().pk,
        "house": house().pk,
        "posting": issuer().debits.earliest("pk").posting_id,
        "dispute": Dispute.objects.get().pk,
    }
    tours = {"visitor": VISITOR, "player": PLAYER, "staff": STAFF}
    tours["program"] = " ".join(f"/api/v1/{address}" for address in API.split())
    return {who: tour.format(**names).split() for who, tour in tours.items()}


def clients() -> dict[str, Client]:
    found = {"visitor": Client(), "player": Client(), "staff": Client()}
    found["player"].force_login(login_for(_regular()))
    found["staff"].force_login(User.objects.get(username="organiser"))
    return found | {"program": found["staff"]}


def tickets() -> dict[str, object]:
    """Runs inside the site: all that a browser outside needs for the tour."""
    name = settings.SESSION_COOKIE_NAME
    cookies = {who: {name: c.cookies[name].value} if c.cookies else {} for who, c in clients().items()}
    size = [model.objects.count() for model in (Player, Tournament, Transfer)]
    return {"addresses": addresses(), "cookies": cookies, "size": size}


def _regular() -> Player:
    return Player.objects.earliest("pk")
