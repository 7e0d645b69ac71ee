"""What the table's page tells someone who has no hand to play: a break, being out, the end of the night."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, to_json, version_now
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.progress import Countdown, countdown
from tournaments.events.standings import Standing, standings
from tournaments.lobby.open_table_feeds import render_open_table_moments
from tournaments.lobby.practice_summary import PracticeSummary, summarise
from tournaments.payouts.prizes import PlayerOutcome, outcome

MAX_WINNERS_NAMED = 3


class Moment(NamedTuple):
    kind: str
    """A branch of `lobby/live/moment.html`."""
    place: int | None = None
    prize: int = 0
    is_entered: bool = True
    summary: PracticeSummary | None = None


class Whereabouts(NamedTuple):
    """Of a player who has sat in this tournament. The last three are None if they have no chair now."""

    status: str
    disqualified: bool
    table_closed: bool | None
    hand_id: int | None
    chips: int | None


class Moments:
    """One tournament as it is now. It is asked during play too, so it reads the standings only if it must."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament = tournament
        self._countdowns: dict[str | None, Countdown | None] = {}
        """By language."""

    def of_players(self, player_ids: Collection[int]) -> dict[int, Moment | None]:
        """Leaves out whoever has not sat in the tournament."""
        entries = self.tournament.entries.filter(player__in=player_ids).exclude(participant=None)
        seat = (f"participant__seat__{name}" for name in ("table__closed", "table__hand", "account__balance"))
        rows = entries.values_list("player_id", "status", "disqualified", *seat)
        return {pk: self._of_player(pk, Whereabouts(*rest)) for pk, *rest in rows}

    def of_spectator(self) -> Moment | None:
        if self.tournament.is_practice:
            return None
        if self.tournament.is_over:
            return Moment("finished" if self.tournament.is_finished else "cancelled", is_entered=False)
        return Moment("break", is_entered=False) if self._is_break else None

    def _of_player(self, pk: int, own: Whereabouts) -> Moment | None:
        tournament = self.tournament
        if tournament.is_practice and (tournament.is_over or own.chips == 0):
            return Moment("practice", self._place(pk), summary=summarise(tournament, pk))
        if tournament.is_over and not tournament.is_finished:
            return Moment("cancelled")
        if own.disqualified:
            return Moment("disqualified")
        if tournament.is_finished:
            line = self._outcomes[pk]
            return Moment("won" if line.standing.place == 1 else "finished", line.standing.place, line.prize)
        if own.status == Entry.Status.OUT:
            return Moment("out", self._place(pk))
        if own.status == Entry.Status.WITHDRAWN:
            return None if own.table_closed is False else Moment("withdrawn")
        if own.table_closed is False and not tournament.on_break:
            return Moment("no_chips") if own.chips == 0 and not tournament.format_rules.eliminates else None
        if self._is_break:
            return None if own.hand_id else Moment("break", self._place(pk))
        if self.round is None or tournament.format_rules.eliminates:
            return None
        return Moment("table_done" if pk in self._seated_this_round else "sitting_out")

    def _place(self, player_id: int) -> int | None:
        return row.place if (row := self._standings.get(player_id)) else None

    @property
    def _is_break(self) -> bool:
        return self.tournament.on_break or (self.round is not None and not self.round.is_open)

    @cached_property
    def _standings(self) -> dict[int, Standing]:
        return {row.entry.player_id: row for row in standings(self.tournament)}

    @cached_property
    def _outcomes(self) -> dict[int, PlayerOutcome]:
        lines = {line.entry.player_id: line for line in outcome(self.tournament).lines}
        self._standings = {pk: line.standing for pk, line in lines.items()}
        return lines

    @cached_property
    def _seated_this_round(self) -> set[int]:
        assert self.round is not None
        return set(self.round.round_entries.exclude(table=None).values_list("entry__player_id", flat=True))

    # The rest is for the template.

    @cached_property
    def round(self) -> Round | None:
        return self.tournament.rounds.exclude(started_at=None).defer("seating", "byes").last()

    @property
    def countdown(self) -> Countdown | None:
        if translation.get_language() not in self._countdowns:
            self._countdowns[translation.get_language()] = countdown(self.tournament, self.round)
        return self._countdowns[translation.get_language()]

    @cached_property
    def field_size(self) -> int:
        return sum(row.place is not None for row in self._standings.values())

    @cached_property
    def winners(self) -> list[str]:
        """Empty if there are too many to name."""
        names = [row.entry.player.label for row in self._standings.values() if row.place == 1]
        return names if len(names) <= MAX_WINNERS_NAMED else []

    @cached_property
    def first_place_is_shared(self) -> bool:
        return len(self.winners) != 1

    @cached_property
    def tables_playing(self) -> int:
        return self.tournament.unclosed_tables.count()

    @cached_property
    def has_next_round(self) -> bool:
        return self.tournament.round_number < self.tournament.format_rules.round_count

    @cached_property
    def places_may_change(self) -> bool:
        """Those who enter late or buy back in push down whoever is out."""
        return not self.tournament.format_rules.why_no_late_entry()


def render_moments(tournament_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    """Viewers with the same moment share one rendering, and those who are playing cost none."""
    version, tournament = version_now(), Tournament.objects.filter(pk=tournament_id).first()
    if tournament is None:
        return {}
    if tournament.is_open_table:
        return render_open_table_moments(tournament_id, viewers)
    night = Moments(tournament)
    own = night.of_players({viewer.player_id for viewer in viewers if viewer.player_id})
    shown = {v: own[v.player_id] if v.player_id in own else night.of_spectator() for v in viewers}
    frames: dict[tuple[Moment | None, str], Frame] = {}
    for moment, language in {(moment, viewer.language) for viewer, moment in shown.items()}:
        with translation.override(language):
            context = {"tournament": tournament, "night": night, "moment": moment}
            html = render_to_string("lobby/live/moment.html", context) if moment else ""
        # It goes as data, since the table's script puts it in the dock.
        frames[moment, language] = Frame(version, data=to_json({"html": html}))
    return {viewer: frames[moment, viewer.language] for viewer, moment in shown.items()}


MOMENT_FEED = Feed(
    "moment", "tournament", render_moments, personal=True, min_interval=2.0, shows_local_time=False
)
