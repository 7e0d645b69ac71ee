"""A round on paper: a seating list for the wall, and a slip for each table."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from league.live.address import site_url
from tournaments.events.result_sheets import table_totals
from tournaments.lobby.listing import listed
from tournaments.lobby.round_seating import by_name, seating_by_round, still_seated


def sheet_page(request: HttpRequest, pk: int, number: int, sheet: str) -> HttpResponse:
    tournament = get_object_or_404(listed(), pk=pk)
    seated = next((one for one in seating_by_round(tournament) if one.round.number == number), None)
    if seated is None:
        if not 1 <= number <= tournament.last_round:
            raise Http404
        return render(request, "lobby/room/sheet.html", {"tournament": tournament})
    # A slip must count the chips of whoever has left the table, too.
    if not (tournament.real_cards and sheet == "slips"):
        seated = still_seated(tournament, seated)
    totals = table_totals(seated.round) if tournament.real_cards and seated.round.started_at else {}
    tables = [
        (table, totals.get(table.table_id or 0, len(table.chairs) * tournament.starting_chips))
        for table in seated.tables
    ]
    context = {"round": seated.round, "tables": tables, "places": by_name(seated), "site": site_url(request)}
    return render(request, f"lobby/room/{sheet}.html", {"tournament": tournament, **context})
