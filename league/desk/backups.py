"""The organiser's page of backups."""

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.trail import record
from league.backups import listing, scheduled
from league.players.admin_base import actor, admin_page, outside_transaction
from league.refusals import Refused


def why_no_download() -> str | None:
    """An organiser may be playing too, and a backup holds the decks of open hands, and of the next."""
    if hooks.is_play_on():
        return _("A backup holds the cards of open hands, so none can be downloaded until play is over.")
    return None


@outside_transaction
def backups_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        scheduled.back_up_now(by=actor(request))
        messages.success(request, _("The backup is made."))
        return redirect("backups:list")
    return admin_page(
        request,
        "club_desk/backups.html",
        _("Backups"),
        backups=listing.list_backups(),
        with_secrets=scheduled.with_secrets(),
        why_not=why_no_download(),
        automatic=scheduled.makes_its_own(),
        kept=settings.TRIKON_KEEP_BACKUPS,
        folder=listing.folder(),
    )


@outside_transaction
def remove_secrets(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        scheduled.remove_old_secrets(by=actor(request))
        messages.success(request, _("No backup in the site's folder holds a sign-in link."))
    return redirect("backups:list")


def download(request: HttpRequest, name: str) -> FileResponse:
    # Find the file before checking for play: if there is none afterwards, every hand in the file has ended.
    found = next((backup for backup in listing.list_backups() if backup.path.name == name), None)
    if sentence := why_no_download():
        raise Refused(sentence, "in_play")
    if found is None:
        raise Http404
    if found.path in scheduled.with_secrets():
        raise Refused(_("This backup holds sign-in links. Remove them first."), "holds_secrets")
    record(actor(request), gettext_noop("Downloaded a backup"), file=name)
    return FileResponse(found.path.open("rb"), as_attachment=True, content_type="application/octet-stream")
