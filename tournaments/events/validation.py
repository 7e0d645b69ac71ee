"""Whether a tournament's settings can be played."""

from collections.abc import Iterator
from itertools import pairwise

from django.core.exceptions import ValidationError
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.protocols import BadSetup
from league.refusals import Refused
from tournaments.events.models.tournament import MAX_CHIPS, Tournament
from tournaments.planning.prizes import parse_shares

MAX_LEVELS = 100
MAX_MINUTES = 1440
Problems = Iterator[tuple[str, str]]


class BadSettings(Refused):
    """`problems` has a sentence for each field that is wrong."""

    def __init__(self, problems: dict[str, str]) -> None:
        super().__init__(" ".join(problems.values()), "bad_settings")
        self.problems = problems


def settings_problems(tournament: Tournament) -> dict[str, str]:
    """A sentence for each field that is wrong, for a form to show beside it."""
    try:
        tournament.clean_fields(exclude=[f.name for f in tournament._meta.fields if not f.editable])
    except ValidationError as error:
        labels = {field.name: capfirst(field.verbose_name) for field in Tournament._meta.fields}
        return {name: f"{labels[name]}: {messages[0]}" for name, messages in error.message_dict.items()}
    return dict([*_game(tournament), *_play(tournament), *_structure(tournament), *_prizes(tournament)])


def _game(tournament: Tournament) -> Problems:
    game = GAMES[tournament.game]
    if tournament.preset and tournament.preset not in {preset.name for preset in game.presets}:
        yield "preset", _("That set of rules belongs to another game. Choose one of this game's.")
        return
    if not isinstance(tournament.house_rules, dict):
        yield "house_rules", _("House rules are names with their values.")
        return
    try:
        rules = game.parse_rules(tournament.rules)
    except BadSetup as error:
        yield "house_rules", error.text.render(_)
        return
    for rule in game.house_rules:
        value, most = tournament.rules.get(rule.name), rule.most or MAX_CHIPS
        if type(value) is int and not rule.choices and value > most:
            yield "house_rules", _("%(rule)s: at most %(most)s.") % {"rule": _(rule.label), "most": most}
    for field in ("table_size", "final_table"):
        try:
            if (seats := getattr(tournament, field)) is not None:
                game.check_table_size(rules, seats)
        except BadSetup as error:
            yield field, error.text.render(_)
    yield from tournament.format_rules.settings_problems()


def _play(tournament: Tournament) -> Problems:
    breaks = tournament.tie_breaks
    if not isinstance(breaks, list) or any(name not in Tournament.TieBreak.values for name in breaks):
        yield "tie_breaks", _("Choose tie-breaks from the list.")
    elif len(set(breaks)) < len(breaks):
        yield "tie_breaks", _("Name each tie-break once.")
    for name, reason in tournament.format_rules.refused_settings.items():
        if getattr(tournament, name):
            yield name, str(reason)
    if tournament.absence_score is not None:
        by_place = tournament.scoring == Tournament.Scoring.PLACE
        if tournament.absence_score > (50 if by_place else 0):
            yield (
                "absence_score",
                _("Missing a round must not pay: give no more than for a round without an opponent."),
            )


def _structure(tournament: Tournament) -> Problems:
    levels, lengths, breaks = tournament.levels, tournament.level_lengths, tournament.breaks
    if (
        not isinstance(levels, list)
        or len(levels) > MAX_LEVELS
        or any(not _is_up_to(stake, MAX_CHIPS) for stake in levels)
        or any(earlier > later for earlier, later in pairwise(levels))
    ):
        yield "levels", _("Levels are whole numbers that never fall, such as 10, 20, 50.")
    limits = {"levels": MAX_LEVELS, "minutes": MAX_MINUTES}
    if (
        not isinstance(lengths, list)
        or len(lengths) > MAX_LEVELS
        or not all(minutes is None or _is_up_to(minutes, MAX_MINUTES) for minutes in lengths)
    ):
        yield "level_lengths", _("Up to %(levels)s levels may last from 1 to %(minutes)s minutes.") % limits
    if not isinstance(breaks, list) or not all(map(_is_break, breaks)):
        message = _("A break follows a level from 1 to %(levels)s, and lasts from 1 to %(minutes)s minutes.")
        yield "breaks", message % limits
    elif len({one["after_level"] for one in breaks}) < len(breaks):
        yield "breaks", _("Put a level between two breaks.")


def _is_break(value: object) -> bool:
    return (
        isinstance(value, dict)
        and value.keys() == {"after_level", "minutes"}
        and _is_up_to(value["after_level"], MAX_LEVELS)
        and _is_up_to(value["minutes"], MAX_MINUTES)
    )


def _is_up_to(value: object, most: int) -> bool:
    return type(value) is int and 0 < value <= most


def _prizes(tournament: Tournament) -> Problems:
    if tournament.fee > tournament.buy_in:
        yield "fee", _("The fee is a part of the buy-in, so it cannot be larger.")
    elif tournament.fee + (tournament.format_rules.setting("bounty") or 0) > tournament.buy_in:
        yield (
            "bounty",
            _("The bounty and the fee are parts of the buy-in, so together they cannot be larger."),
        )
    if tournament.format_rules.setting("add_on_price") and not tournament.add_on_chips:
        yield "add_on_chips", _("Say how many table chips an add-on gives, or set its price to 0.")
    if tournament.team_share and not tournament.team_best:
        yield "team_best", _("Team prizes need a team table. Say how many players count for a team.")
    for name in ("shares", "team_shares"):
        try:
            if shares := getattr(tournament, name):
                parse_shares(shares)
        except Refused as refusal:
            yield name, refusal.message
