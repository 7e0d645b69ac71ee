"""Keeping the copy on the host up to date: when a send is due, and one try at it.

No use case has to ask for a send. What the host last got is compared with the club as it is now, so a
change that was made during a send, or before a kill, is still found.
"""

import logging
import subprocess
import sys
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib import import_module

from django.db.models import Count, Max
from django.template.loader import render_to_string
from django.utils import timezone, translation

from league.audit.models import AuditEntry
from league.live.models import Job
from league.online.redaction import without_secrets
from league.online.secrets import get_secret
from league.players.club import club_zone, current_club
from league.players.models import Player
from league.previews import fingerprint_of
from league.seasons.models import Night
from tournaments.events.models import Entry, Round, Tournament
from tournaments.publishing.destinations import PASSWORD, forget_destination
from tournaments.publishing.models import Destination
from tournaments.publishing.problems import Failed, PublishProblem
from tournaments.publishing.static_copy import Copy, forget_copy, last_copy

logger = logging.getLogger(__name__)
Kind = Destination.Kind
# GitHub builds a site about ten times an hour at most.
LEAST_GAP = {Kind.GIT: timedelta(minutes=6), Kind.S3: timedelta(minutes=1), Kind.SFTP: timedelta(minutes=1)}
FIRST_RETRY, LONGEST_RETRY = timedelta(seconds=30), timedelta(minutes=15)
MAX_MAKING_SECONDS = 3 * 60 * 60
MAX_DETAIL_LENGTH = 300


def news() -> str:
    """It changes with each act of the staff, entry, round and night, and each day, but not with each hand."""
    listed = Tournament.objects.listed()
    return fingerprint_of(
        timezone.localdate(timezone=club_zone()),
        AuditEntry.objects.aggregate(Max("pk")),
        list(listed.order_by("pk").values_list("pk", "status", "revision", "settle_at")),
        Round.objects.filter(tournament__in=listed).aggregate(Count("started_at"), Count("ended_at")),
        list(
            Entry.objects.filter(tournament__in=listed.filter(finished_at=None))
            .order_by("pk")
            .values_list("pk", "status")
        ),
        list(Player.objects.members().order_by("pk").values_list("label")),
        Night.objects.count(),
        Job.objects.exists(),
        Night.objects.filter(awaits_awards=True).exists(),
    )


def privacy() -> str:
    """It changes when something that is published must no longer be."""
    club = current_club()
    return fingerprint_of(
        club.members_only, club.nicknames_only, Player.objects.filter(anonymised=True).count()
    )


def next_try(destination: Destination) -> datetime | None:
    """None while the host has everything."""
    now, tried_at = timezone.now(), destination.tried_at
    # The last try is in the future if the computer's clock was set back.
    if destination.is_waiting or tried_at is None or tried_at > now:
        return now
    if destination.failures:
        wait: timedelta = FIRST_RETRY * 2 ** min(destination.failures - 1, 10)
        return tried_at + min(wait, LONGEST_RETRY)
    if destination.published_privacy != privacy():
        return now
    if current_club().members_only or destination.published_news == news():
        return None
    return tried_at + LEAST_GAP[Kind(destination.kind)]


def send_if_due() -> None:
    destination = Destination.objects.first()
    if destination is None or (password := get_secret(PASSWORD)) is None:
        return
    if (due := next_try(destination)) is None or due > timezone.now():
        return
    marks = {"published_news": news(), "published_privacy": privacy()}
    row = Destination.objects.filter(pk=destination.pk)
    unchanged = row.filter(revision=destination.revision)
    try:
        for copy in _copies_for(destination):
            # Making it may have taken minutes. The next turn starts afresh.
            if privacy() != marks["published_privacy"] or not unchanged.exists():
                return
            _send(destination, password, copy)
    except Failed as failure:
        _note_failure(destination, failure)
    except Exception as error:
        logger.exception("Publishing failed. It will be tried again.")
        _note_failure(destination, Failed(PublishProblem.NOT_MADE, error))
    else:
        if destination.is_removing and unchanged.exists():
            forget_destination(destination)
        now = timezone.now()
        row.update(published_at=now, **marks)
        unchanged.update(
            tried_at=now,
            tried_revision=destination.revision,
            failures=0,
            problem="",
            detail="",
            offered_key="",
        )


def _send(destination: Destination, password: str, copy: Copy) -> None:
    # Each host's library takes time and memory to load, and a club needs one at most.
    host = import_module(f"tournaments.publishing.hosts.{Kind(destination.kind).value}")
    host.send(destination, password, copy)


def _copies_for(destination: Destination) -> Iterator[Copy]:
    """Each is sent before the next is made."""
    club = current_club()
    # The first try at an SFTP server only fetches its key, so it need not wait for the pages.
    if destination.is_removing or (destination.kind == Kind.SFTP and not destination.host_key):
        yield Copy.of({})
    elif club.members_only:
        forget_copy("host")
        with translation.override(club.language):
            notice = render_to_string("publishing/members_only.html", {"club": club})
        yield Copy.of({"index.html": notice.encode()})
    else:
        # Standings go first, unless old records must go at once, or each send costs one of the host's builds.
        if destination.published_privacy == privacy() and destination.kind != Kind.GIT:
            yield (first := _make_apart(destination.address, "--standings-first"))
            if first.is_complete:
                return
        yield _make_apart(destination.address)


def _make_apart(address: str, *options: str) -> Copy:
    """In another process, since one runs only one thread's Python at a time, and moves must not wait."""
    # With -P, nothing is imported from the folder that Trikon happened to be started in.
    # On Windows its errors would otherwise come in the system's code page.
    command = [sys.executable, "-P", "-X", "utf8", "-m", "tournaments.publishing", address, *options]
    made = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=MAX_MAKING_SECONDS)
    if made.returncode:
        output = made.stderr.decode(errors="replace").strip()
        logger.error("The pages to publish could not be made.\n%s", output)
        raise Failed(PublishProblem.NOT_MADE, output.rpartition("\n")[2])
    return last_copy("host")


def _note_failure(destination: Destination, failure: Failed) -> None:
    detail = without_secrets(failure.detail).replace("\0", "")[:MAX_DETAIL_LENGTH]
    if failure.problem != destination.problem:
        logger.warning("Could not publish (%s). It will be tried again. %s", failure.problem.value, detail)
    Destination.objects.filter(pk=destination.pk, revision=destination.revision).update(
        tried_at=timezone.now(),
        tried_revision=destination.revision,
        failures=destination.failures + 1,
        problem=failure.problem,
        detail=detail,
        offered_key=failure.offered_key,
    )
