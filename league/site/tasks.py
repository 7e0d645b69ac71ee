from league.ledger import verify
from league.live.alarms import periodic_task
from league.live.jobs import run_jobs
from league.site import sessions


@periodic_task(10)
def finish_jobs() -> None:
    run_jobs(wait=False)


@periodic_task(60)
def prune_sessions() -> None:
    sessions.prune_sessions()


@periodic_task(60, name=verify.CHECK_TASK)
def check_books() -> None:
    verify.run_due_check()
