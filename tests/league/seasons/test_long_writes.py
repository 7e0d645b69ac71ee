"""A long write is made in short transactions, to the same result, and is finished after a kill."""

from datetime import date, timedelta
from itertools import count
from random import Random

import pytest
from django.db import connection, transaction

from league.audit.models import AuditEntry
from league.ledger.accounts import club_balance
from league.live import jobs
from league.live.models import Job
from league.membership import roster_import
from league.membership.merging import merge
from league.players.club import lock_club_with_plan
from league.players.import_plan import NO_DECISIONS, Decisions
from league.players.members import add_player
from league.players.models import Player
from league.refusals import Refused
from league.seasons import importing, past_nights, ratings, update_table
from league.seasons.lifecycle import close_season, save_season
from league.seasons.models import Figures, Night, Rating, RatingStep
from league.sheets.nights import read_nights
from league.sheets.reading import ReadOptions
from league.site.celery import app
from tests.league.seasons.past import member, night, table
from tests.nights import play_until, start_night
from tournaments.payouts import season_results

NAMES = ["Anna", "Boris", "Vera", "Gleb", "Daria", "Egor"]


class Killed(BaseException):
    pass


@pytest.fixture
def short_steps(monkeypatch):
    """Call it to make everything count as long. No job runs by itself in these tests, which never commit."""

    def shorten():
        monkeypatch.setattr(jobs, "PAUSE_SECONDS", 0)
        for module, name, size in [
            (importing, "BATCH_SIZE", 50),
            (past_nights, "BATCH_SIZE", 50),
            (past_nights, "RELABEL_BATCH_SIZE", 2),
            (ratings, "MAX_ROWS_AT_ONCE", 8),
            (update_table, "MAX_RESULTS_AT_ONCE", 8),
            (roster_import, "MAX_MEMBERS_AT_ONCE", 2),
            (roster_import, "RELABEL_BATCH_SIZE", 2),
            (season_results, "MAX_HANDS_AT_ONCE", 1),
        ]:
            monkeypatch.setattr(module, name, size)

    return shorten


def import_eight_nights(season, seed=1, by=None):
    rng, lines = Random(seed), ["Date,Name,Place"]
    for week in range(8):
        day = date(2025, 1, 3) + timedelta(weeks=week)
        lines += [f"{day},{name},{place}" for place, name in enumerate(rng.sample(NAMES, 4), 1)]
    sheet = read_nights("\n".join(lines).encode(), "bank")
    importing.import_nights(sheet, season, Decisions({}, add_new=True), by=by)


def figures(season):
    skill = ("player__name", "mu", "sigma", "matches", "change")
    return (
        table(season),
        sorted(Rating.objects.values_list("game", *skill)),
        sorted(RatingStep.objects.values_list("night__held_at", *skill)),
        AuditEntry.objects.filter(act="Added a past night").count(),
    )


def at_once(act, season):
    """The figures that the act gives in one transaction, which is then undone."""
    with transaction.atomic():
        act()
        assert not Job.objects.exists()
        expected = figures(season)
        transaction.set_rollback(True)
    return expected


def run_killed_after(steps, monkeypatch):
    """Whether the jobs were cut short."""
    done = count(1)

    def pause(seconds):
        if next(done) == steps:
            raise Killed

    with monkeypatch.context() as patch:
        patch.setattr(jobs.time, "sleep", pause)
        try:
            jobs.run_jobs()
        except Killed:
            return True
    return False


def test_an_import_that_is_killed_after_any_step_is_finished_by_the_chore(
    season, organiser, short_steps, monkeypatch
):
    member("Anna")
    expected = at_once(lambda: import_eight_nights(season), season)
    short_steps()
    app.loader.import_default_modules()
    assert app.conf.beat_schedule.keys() <= app.tasks.keys()
    for steps in count(1):
        with transaction.atomic():
            import_eight_nights(season, by=organiser)
            was_killed = run_killed_after(steps, monkeypatch)
            app.tasks["league.site.tasks.finish_jobs"]()
            assert (figures(season), Job.objects.count()) == (expected, 0)
            assert AuditEntry.objects.filter(act="Added a past night", actor_id=organiser.pk).count() == 8
            transaction.set_rollback(True)
        if not was_killed:
            break
    assert steps > 8


@pytest.mark.parametrize("steps", [1, 2, 3, 4])
def test_a_change_in_the_middle_of_a_job_is_not_lost(season, short_steps, monkeypatch, steps):
    import_eight_nights(season)
    twin = add_player("Twin", by=None)
    night(season, 1, Twin=1, Anna=2)
    other = member("Other")

    def change_the_oldest():
        past_nights.delete_past_night(Night.objects.earliest("held_at"), by=None)

    def change_more():
        night(season, 20, Other=1, Vera=2)
        merge(other, twin, by=None)
        season.best_results = 2
        save_season(season, by=None)

    expected = at_once(lambda: (change_the_oldest(), change_more()), season)
    season.refresh_from_db()
    short_steps()
    change_the_oldest()
    done = count(1)
    monkeypatch.setattr(jobs.time, "sleep", lambda seconds: next(done) == steps and change_more())
    jobs.run_jobs()
    assert figures(season) == expected


def test_nothing_that_an_unfinished_import_names_can_change(season, short_steps):
    first, second = member("First"), member("Second")
    short_steps()
    import_eight_nights(season)
    for act in (
        lambda: close_season(season, by=None),
        lambda: merge(first, second, by=None),
        lambda: import_eight_nights(season, seed=2),
        lambda: night(season, 1, First=1, Second=2),
    ):
        with pytest.raises(Refused, match="still being saved"):
            act()


def test_a_season_closes_on_its_latest_table(season, short_steps):
    import_eight_nights(season)
    expected = at_once(lambda: night(season, 1, Zoya=1, Anna=2), season)[0]
    short_steps()
    night(season, 1, Zoya=1, Anna=2)
    assert table(season) != expected
    close_season(season, by=None)
    assert table(season) == expected


def test_a_long_roster_is_finished_after_a_kill(club, short_steps, monkeypatch):
    club.welcome_chips = 5
    club.save()
    add_player("Anna", email="anna@example.org", by=None)
    short_steps()
    text = "Name,E-mail,Phone,Chips\nAnna,anna@example.org,555-0100,70\n"
    text += "Boris,,,\nVera,,,30\nGleb,,,-4\nEgor,,,\n"
    roster_import.save_roster(roster_import.read_members(text.encode(), ReadOptions()), NO_DECISIONS, by=None)
    assert run_killed_after(1, monkeypatch)
    jobs.run_jobs()
    found = {one.name: (one.phone, club_balance(one.pk)) for one in Player.objects.all()}
    assert found == {
        "Anna": ("555-0100", 70),
        "Boris": ("", 5),
        "Vera": ("", 30),
        "Gleb": ("", -4),
        "Egor": ("", 5),
    }


def test_a_large_night_has_its_figures_counted_by_a_job(club, short_steps):
    short_steps()
    play_until(start_night(3, round_count=1, hands_per_round=3))
    assert not Figures.objects.exists()
    jobs.run_jobs()
    assert [figures.counts["hands"] for figures in Figures.objects.all()] == [3, 3, 3]


def test_a_plan_is_made_again_if_staff_act_before_the_lock(club):
    plans = []

    def plan():
        plans.append(Player.objects.count())
        if len(plans) == 1:
            member("Walk-in")
        return plans[-1]

    with lock_club_with_plan(plan) as planned:
        assert (planned, plans) == (1, [0, 1])


@pytest.mark.django_db(transaction=True)
def test_the_import_page_plans_with_no_lock_and_answers_once_all_is_saved(
    client, organiser, season, short_steps, monkeypatch
):
    short_steps()
    locked, plan_nights = [], importing.plan_nights

    def plan(*arguments):
        locked.append(connection.in_atomic_block)
        return plan_nights(*arguments)

    monkeypatch.setattr(importing, "plan_nights", plan)
    client.force_login(organiser)
    text = "Date,Name,Place\n" + "".join(
        f"2025-03-1{n},Anna,1\n2025-03-1{n},{NAMES[n]},2\n" for n in range(1, 6)
    )
    chosen = {"text": text, "season": season.pk, "game": "bank"}
    preview = client.post("/admin/seasons/night/import/", chosen).url
    previewed = client.get(preview).context["plan"].fingerprint
    client.post(preview, {"previewed": previewed, "add_new": "on", "confirmed": "yes"})
    assert (set(locked), Night.objects.count(), Rating.objects.count(), len(table(season))) == (
        {False},
        5,
        6,
        6,
    )
