"""Whether play is on, and the addresses of the pages to which the club's pages lead."""

from django.urls import reverse

from league import hooks
from league.live.jobs import JOB_FUNCTIONS
from league.live.models import Job
from tournaments.events.pausing import pause_all
from tournaments.events.progress import any_running
from tournaments.payouts.season_results import run_figures_job
from tournaments.tables.models import Table

hooks.is_tournament_running.register(any_running)
hooks.has_open_table.register(lambda: Table.objects.filter(closed=False).exists())
hooks.has_open_hand.register(lambda: Table.objects.filter(closed=False, hand__isnull=False).exists())
hooks.pause_all_play.register(pause_all)

hooks.own_table_url.register(lambda: reverse("lobby:own_table"))
hooks.new_tournament_url.register(lambda: reverse("admin:events_tournament_add"))
hooks.rules_url.register(lambda: reverse("lobby:games"))
hooks.season_url.register(lambda pk: reverse("lobby:season", args=[pk]))
hooks.past_night_url.register(lambda pk: reverse("lobby:past_night", args=[pk]))

JOB_FUNCTIONS[Job.Kind.FIGURES] = run_figures_job
