from celery import shared_task

from tournaments.desk.treasury import checking


@shared_task(name=checking.CHECK_TASK)
def check_books() -> None:
    checking.run_due_check()
