"""The cut: who plays the semi-finals and the final, and where they sit."""

from random import Random

from django.utils.translation import gettext as _

from tournaments.events.models import Round, RoundEntry, Tournament
from tournaments.events.standings import Standing, standings
from tournaments.planning.semi_finals import going_through, seed_tables


def blank_round(tournament: Tournament, number: int) -> Round:
    """An unsaved round that knows whether it is the semi-finals, the final or an ordinary one."""
    after_cut = number > tournament.format_rules.round_count
    is_final = after_cut and number >= tournament.last_round
    return Round(
        tournament=tournament, number=number, is_semi_final=after_cut and not is_final, is_final=is_final
    )


def seat_given_up(tournament: Tournament) -> list[str]:
    """A warning before a withdrawal, while the final is still to be seated."""
    if tournament.format_rules.setting("final_table") and tournament.round_number < tournament.last_round:
        return [_("Whoever has withdrawn cannot play in the final: the next player takes the seat.")]
    return []


def missed_the_cut(tournament: Tournament) -> set[int]:
    """Once the semi-finals or the final have started, the ids of the entries that are not in that round."""
    rules = tournament.format_rules
    if not rules.setting("final_table") or tournament.round_number <= rules.round_count:
        return set()
    playing = RoundEntry.objects.filter(round__tournament=tournament, round__number=tournament.round_number)
    return set(tournament.entries.exclude(pk__in=playing.values("entry")).values_list("pk", flat=True))


def seat_after_cut(round: Round) -> list[list[int]]:
    """Entry ids by table and seat, of the leaders who are still here. Lots settle ties, and the seats."""
    tournament = round.tournament
    lots = Random(tournament.seed)
    here = [row for row in standings(tournament) if row.entry.is_active]
    leaders = sorted(here, key=lambda row: (row.place, lots.random()))
    if round.is_semi_final:
        tables = seed_tables(leaders[: tournament.semi_finalists], tournament.table_size)
    elif tournament.format_rules.setting("semi_finalists"):
        tables = [_from_semi_finals(leaders, tournament.final_table or 0)]
    else:
        tables = [leaders[: tournament.final_table]]
    return [[row.entry.pk for row in sorted(table, key=lambda _row: lots.random())] for table in tables]


def _from_semi_finals(leaders: list[Standing], seats: int) -> list[Standing]:
    """Whoever has gone since leaves their seat to the next at their own table."""
    played = [(row, row.semi_final) for row in leaders if row.semi_final]
    played.sort(key=lambda pair: pair[1].score, reverse=True)
    return going_through([(row, result.table_id) for row, result in played], seats)
