from celery import shared_task

from tournaments.desk import verify


@shared_task(name=verify.CHECK_TASK)
def check_books() -> None:
    verify.run_due_check()
