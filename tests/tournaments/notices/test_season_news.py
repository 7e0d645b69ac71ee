"""What is told when a season closes."""

from league.seasons.lifecycle import close_season, reopen_season
from tests.harness.messengers import GROUP
from tests.league.seasons.past import night
from tournaments.payouts.season_prizes import pay_season_prizes, set_season_pool


def test_a_closed_season_is_told_once_with_its_awards_and_prizes(season, telegram, linked, run):
    regular, other = linked(2)
    for day in (1, 2, 3):
        night(season, day, **{regular.name: 1, other.name if day > 1 else "Passer-by": 2})
    set_season_pool(season, added_chips=300, shares="100", by=None)
    run()
    before = len(telegram.texts)

    close_season(season, by=None)
    run(10)
    reopen_season(season, reason="A slip", by=None)
    run()
    assert len(telegram.texts) == before

    close_season(season, by=None)
    pay_season_prizes(season, by=None)
    run()
    assert f"Never missed a night (3 nights): {regular.label}" in telegram.chat(GROUP)[-1]["text"]
    award, prize = (message["text"] for message in telegram.chat(regular.pk))
    assert ("Never missed a night: 3 nights" in award, "club chips: 300" in prize) == (True, True)
    assert telegram.chat(other.pk) == []

    reopen_season(season, reason="Only to look", by=None)
    close_season(season, by=None)
    run()
    assert len(telegram.texts) == before + 3

    reopen_season(season, reason="One more night", by=None)
    night(season, 4, **{regular.name: 2, other.name: 1})
    close_season(season, by=None)
    run()
    assert "corrected" in telegram.chat(GROUP)[-1]["text"]
