"""A change of the scoring rules leaves finished nights as they were."""

import json
from pathlib import Path

from league.ledger.verify import verify
from league.seasons.models import Rating, RatingStep
from league.seasons.ratings import recompute_ratings
from tests.league.backups import kept_scoring
from tests.tournaments.disputes.cases import ruled
from tournaments.events.models import Adjustment, Entry, Round, Tournament
from tournaments.events.standings import standings
from tournaments.payouts.prizes import outcome
from tournaments.payouts.settlement import settle

KEPT = Path(__file__).with_name("kept") / "scoring-0.1.0"


def ratings():
    return [
        list(model.objects.order_by("player", "matches", "mu").values_list("player", "mu", "sigma", "change"))
        for model in (Rating, RatingStep)
    ]


def look_round():
    """Runs in the site's own process."""
    seen = {"restored": kept_scoring.results(), "problems": verify().problems, "ratings": ratings()}
    recompute_ratings()
    seen["ratings afresh"] = ratings()
    for night in Tournament.objects.all():
        settle(night.pk)
    seen["settled again"] = kept_scoring.results()
    seen["in play"] = [row.score for row in standings(Tournament.objects.get(name="in play"))]

    night = Tournament.objects.get(name="disqualified")
    first = night.rulings.get()
    ruled(night, "undo", undoes=first)
    ruled(night, "disqualify", entry=first.entry)
    seen["ruled on anew"] = [line.prize for line in outcome(night).lines]
    seen["problems"] += verify().problems

    Entry.objects.update(outside_field=False)
    Round.objects.update(absence_is_lowest=False)
    for kind in ("move", "penalty"):
        Adjustment.objects.filter(ruling__kind=kind).update(kind=kind)
        Adjustment.objects.filter(undoes__ruling__kind=kind).update(kind=kind)
    return seen | {"by today's rules": kept_scoring.results()}


def test_finished_nights_keep_their_results_and_only_ratings_are_worked_out_again(new_site):
    site, kept = new_site(migrated=False), json.loads((KEPT / "expected.json").read_text())
    site.command("restore", KEPT / "club.trikon").check_returncode()
    seen = site.call(look_round)
    assert seen["restored"] == seen["settled again"] == kept
    assert seen["problems"] == []
    assert seen["ratings"][0] and seen["ratings"] == seen["ratings afresh"]
    assert seen["in play"] == [40, 0, -40]
    assert seen["ruled on anew"] == [216, 144, 0, 0]
    # The other two are kept by what is stored: no place for the bye, and the figures as they were counted.
    assert {name for name in kept if seen["by today's rules"][name] == kept[name]} == {"bye", "void"}
