"""Keeping count of rows whose task fails, and telling the organiser."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.clock.models import Failure
from tournaments.events.models import Tournament

REPORT_AFTER = 3
MAX_RETRY_SECONDS = 30


@contextmanager
def counting_failures(task: str, row_id: int, tournament: Q) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        now = timezone.now()
        defaults = {"retry_at": now, "tournament": Tournament.objects.filter(tournament).first()}
        failure = Failure.objects.get_or_create(task=task, row_id=row_id, defaults=defaults)[0]
        failure.count += 1
        failure.error = type(error).__name__[:100]
        failure.retry_at = now + timedelta(seconds=min(2 * (failure.count - 1), MAX_RETRY_SECONDS))
        failure.save()
        raise


def lasting_failures() -> QuerySet[Failure]:
    return Failure.objects.filter(count__gte=REPORT_AFTER).select_related("tournament").order_by("pk")


def describe(failure: Failure) -> str:
    message = _(
        "A step of this tournament keeps failing (%(error)s). Trikon goes on trying, "
        "and other tables play on. The server's log has the details."
    )
    return message % {"error": failure.error}
