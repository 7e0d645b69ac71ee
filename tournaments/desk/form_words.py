"""What each setting means, for an organiser who has not read the rule book."""

from django.utils.translation import gettext_lazy as _

FORMATS = {
    "rounds": _("Fresh chips and new opponents each round. The highest total wins."),
    "swiss": _("Like Rounds, but from round two players with close scores sit together."),
    "knockout": _("Stakes rise, and whoever runs out of chips is out. The last one in wins."),
}
HELP = {
    "real_cards": _(
        "The site seats the players and keeps the scores. Each table's chips are entered after the round."
    ),
    "starting_chips": _("Table chips, which have nothing to do with a player's club balance."),
    "hands_per_round": _("Twelve go evenly round two, three or four seats."),
    "round_minutes": _("Give hands, minutes or both. With both, the round ends at whichever comes first."),
    "break_seconds": _("In a knockout, this is how long the last player out has to take a rebuy."),
    "reserve_seconds": _("Spare time for the whole tournament, used when a turn runs over."),
    "scoring": _(
        "By place, a round gives the percentage of opponents beaten, so losing to a friend gains little."
    ),
    "final_table": _(
        "So many leaders play one more round for the top places. Leave it empty to have no final."
    ),
    "level_hands": _("Give minutes, hands or both. With both, the level ends at whichever comes first."),
    "open_until_level": _("With 0, both close at the start."),
    "max_rebuys": _("A player who is out may pay the buy-in again for new starting chips."),
    "max_entries": _("Later entries join a waiting list. Leave it empty for no limit."),
    "check_in": _("Whoever has not checked in by the start is left out and refunded."),
    "buy_in": _("Club chips that each player pays into the prize pool."),
    "added_chips": _("They go into the prize pool on top of the buy-ins."),
    "weight": _("With 2, this tournament gives double points."),
}
