"""The words that the table's scripts write, from the site's one catalogue. A script calls `t(key)`."""

from collections.abc import Callable
from functools import cache

from django.templatetags.static import static
from django.utils.formats import get_format
from django.utils.translation import get_language, gettext, pgettext
from django.utils.translation import gettext as _

from games.cards import RANK_SIGNS
from league.players.faces import FACES
from tournaments.tables.reactions import EMOJI, PHRASES


def words() -> dict[str, str]:
    return {
        "thousands": get_format("THOUSAND_SEPARATOR"),
        # Cards and seats
        **{
            f"rank_{rank}": sign if isinstance(sign, str) else sign.render(_)
            for rank, sign in RANK_SIGNS.items()
        },
        "joker": _("Joker"),
        "face_down": _("Face down"),
        "stake": _("Stake"),
        "away": pgettext("seat", "away"),
        "tie_before": _("The tie before it"),
        # A hand as it is played out
        "dealing": pgettext("cards", "Dealing"),
        "drawing": _("One more card"),
        "bankers_turn": _("The banker's turn"),
        "showdown": pgettext("heading", "The cards are opened"),
        "tie": _("A tie"),
        "svara": _("Svara"),
        "you_won": pgettext("hand", "You won %(amount)s"),
        "you_lost": pgettext("hand", "You lost %(amount)s"),
        "you_broke_even": pgettext("hand", "You broke even"),
        # Status
        "hand_of": _("Hand %(number)s of %(total)s"),
        "hand": _("Hand %(number)s"),
        "last_of_round": pgettext("of the round", "Last hand"),
        "round_ends": _("Round ends in"),
        "reserve": pgettext("clock", "reserve"),
        "your_turn": _("Your turn"),
        "closed": _("Play at this table is over."),
        "paused": _("Paused. The clocks are stopped."),
        "to_move": _("%(to_act)s to move"),
        "real_cards": _("This table plays with real cards."),
        "deserted": _("Everyone is away. Play goes on when someone is back."),
        "hand_over": _("The hand is over"),
        "waiting": _("Waiting for players."),
        "about_to_deal": _("The cards are about to be dealt."),
        "last_hand": _("Last hand"),
        "replay_last": _("Replay the last hand"),
        "check_deal": _("Check this deal"),
        "all_hands": _("All hands"),
        "latest_moves": _("Latest moves"),
        "you_are_away": _("You are marked as away, so your moves are made for you."),
        "back": _("I'm back"),
        "timed_out": _("Time ran out on your last turn, so the move was made for you."),
        "seat_taken": _("Another device has taken your seat over."),
        "seat_elsewhere": _("Your seat is open on another device."),
        "cards_elsewhere": _("Your hidden cards show only there. If it is not yours, tell the referee."),
        "play_here": _("Play on this device"),
        "opening_seat": _("Opening your seat…"),
        # Controls
        "smaller": _("Smaller amount"),
        "larger": _("Larger amount"),
        "amount": _("Amount"),
        "amount_between": _("Amount, from %(least)s to %(most)s"),
        "shortcut_double": pgettext("amount", "Double"),
        "shortcut_pot": _("Pot"),
        "shortcut_limit": pgettext("amount", "Limit"),
        "shortcut_all_in": pgettext("amount", "All in"),
        "all_in": pgettext("on a button", "all in"),
        "costs": _("costs %(cost)s"),
        "counts_as": _("counts as %(amount)s"),
        "between": _("from %(least)s to %(most)s"),
        "ahead": _("On my turn: %(move)s"),
        "ahead_lapses": _("Dropped if the price changes"),
        "ahead_dropped": _("The price has changed. Choose again."),
        "hint": pgettext("button", "Hint"),
        "retrying": _("Your tap has not got through yet. Trying again…"),
        "failed": _("That did not work. Reload the page and try again."),
        # Company
        "company": _("Reactions and my face"),
        "my_face": _("My face"),
        "mute": _("Hide all reactions"),
        "faces_url": static("players/faces.svg"),
        **{f"animal_{name}": str(label) for name, label in FACES.items()},
        **{f"emoji_{name}": sign for name, (sign, _label) in EMOJI.items()},
        **{f"says_{name}": str(label) for name, (_sign, label) in EMOJI.items()},
        **{f"phrase_{name}": str(phrase) for name, phrase in PHRASES.items()},
    }


def translator() -> Callable[[str], str]:
    """`gettext` for the engines' sentences, remembered: a look-up costs more than filling a sentence in."""
    return _translator(get_language())


@cache
def _translator(_language: str) -> Callable[[str], str]:
    return cache(gettext)
