"""What members are told of their division."""

from league.seasons.divisions.editing import place_players, set_divisions
from league.seasons.lifecycle import reopen_season
from tests.harness.messengers import GROUP
from tests.league.seasons.divided import divisions
from tests.league.seasons.past import night
from tournaments.payouts.season_closing import close_with_moves


def test_a_member_hears_of_each_move_once_and_of_its_correction(season, telegram, linked, run):
    high, low = linked(2)
    run()
    set_divisions(season, divisions(2), by=None)
    place_players(season, {high.pk: 1}, by=None)
    night(season, 1, **{high.name: 1, low.name: 2})
    run()
    close_with_moves(season, by=None)
    run()
    assert f"Going up: {low.label}" in telegram.chat(GROUP)[-1]["text"]

    reopen_season(season, reason="A play-off", by=None)
    close_with_moves(season, by=None, changes={high.pk: 1})
    run()

    def news(player):
        return [message["text"].splitlines()[0] for message in telegram.chat(player.pk)]

    assert news(low) == ["You go up to “Gold”."]
    assert news(high) == [
        "Your division is now “Gold”.",
        "You go down to “Silver”.",
        "The moves have been corrected: you stay in “Gold”.",
    ]
    assert "corrected" in telegram.chat(GROUP)[-1]["text"]
