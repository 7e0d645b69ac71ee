"""Whether play is on, pausing it, and the job that adds up a night's figures."""

from league import hooks
from league.live.jobs import JOB_FUNCTIONS
from league.live.models import Job
from tournaments.events.open_tables.playing import close_all_now
from tournaments.events.pausing import pause_all
from tournaments.events.progress import any_running
from tournaments.payouts.season_results import run_figures_job
from tournaments.tables.models import Table
from tournaments.tables.proofs import discard_commitments

hooks.is_tournament_running.register(any_running)
hooks.is_play_on.register(lambda: any_running() or Table.objects.filter(closed=False).exists())
hooks.discard_commitments.register(discard_commitments)


@hooks.pause_all_play.register
def pause_all_play() -> bool:
    """Nobody would come to resume an open table, so those close instead."""
    close_all_now()
    return pause_all()


JOB_FUNCTIONS[Job.Kind.FIGURES] = run_figures_job
