from league.live.alarms import periodic_task
from tournaments.events.progress import any_running
from tournaments.payouts.feats import count_old_nights


@periodic_task(10)
def count_old_nights_for_awards() -> None:
    if not any_running():
        count_old_nights()
