"""The pages that a one-time link opens: setting the club up, restoring it, and a new password."""

from collections.abc import Callable
from functools import wraps
from typing import IO

from django import forms
from django.conf import settings
from django.contrib import auth, messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import path
from django.utils import formats, timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from league.backups import archive, listing
from league.database import migration_lock
from league.players import one_time_links
from league.players.club import current_club
from league.players.forms import FirstStartForm, NewPasswordForm
from league.players.models import Club, User
from league.players.roles import Role
from league.players.setup import set_up_club
from league.players.staff import set_staff_password
from league.refusals import Refused, refusal_on
from league.site.login_throttle import forget_attempts
from league.site.restoring import RestoredClub, restore_club

TokenView = Callable[[HttpRequest, str], HttpResponse]


def before_the_club(view: TokenView) -> TokenView:
    @wraps(view)
    def guarded(request: HttpRequest, token: str) -> HttpResponse:
        if current_club().pk:
            return redirect("admin:index")
        if not one_time_links.is_setup_token(token):
            return render(request, "players/not_set_up.html", {"wrong_link": True}, status=404)
        return view(request, token)

    return never_cache(guarded)


@sensitive_post_parameters()
@before_the_club
def set_up(request: HttpRequest, token: str) -> HttpResponse:
    form = FirstStartForm(request.POST or None, initial={"language": translation.get_language()})
    if form.is_valid():
        answers = {name: value for name, value in form.cleaned_data.items() if name != "password_again"}
        with refusal_on(form):
            with transaction.atomic():
                organiser = set_up_club(**answers)
                listing.set_backups_aside()
            one_time_links.spend_setup_token()
            auth.login(request, organiser)
            with translation.override(answers["language"]):
                messages.success(request, _("Your club is ready. Next, add its players."))
            return redirect("admin:index")
    context = {"form": form, "token": token, "has_backups": bool(listing.list_backups())}
    return render(request, "players/set_up.html", context)


class RestoreForm(forms.Form):
    kept = forms.ChoiceField(label=gettext_lazy("A backup on this computer"), required=False)
    file = forms.FileField(
        label=gettext_lazy("A backup file"),
        required=False,
        help_text=gettext_lazy("Its name ends in .trikon."),
        widget=forms.FileInput({"accept": ".trikon"}),
    )

    def offer(self, backups: list[listing.BackupFile]) -> None:
        field = self.fields["kept"]
        assert isinstance(field, forms.ChoiceField)
        field.choices = [
            (one.path.name, f"{formats.date_format(one.made_at, 'j E Y, H:i')} UTC · {one.occasion.label}")
            for one in backups
        ]

    def open_backup(self) -> IO[bytes]:
        if upload := self.cleaned_data["file"]:
            return upload.file  # type: ignore[no-any-return]
        if not (name := self.cleaned_data["kept"]):
            raise Refused(_("Choose a backup file."), "no_file")
        return (listing.folder() / str(name)).open("rb")


@before_the_club
def restore(request: HttpRequest, token: str) -> HttpResponse:
    backups = listing.list_backups()
    form = RestoreForm(*((request.POST, request.FILES) if request.method == "POST" else ()))
    form.offer(backups)
    if form.is_valid():
        with refusal_on(form), form.open_backup() as file, migration_lock():
            # A second click has waited for the lock while the first one restored the club.
            if not Club.objects.exists():
                restored = restore_club(*archive.read(file), is_serving=True)
                one_time_links.spend_setup_token()
                _tell_restored(request, restored)
            return redirect("admin:index")
    elif backups and not form.is_bound and (sound := listing.newest_sound()):
        form.initial["kept"] = sound.name
    damaged = max(settings.TRIKON_HOME.glob("trikon.damaged-*.sqlite3"), default=None)
    context = {"form": form, "token": token, "has_backups": bool(backups), "damaged": damaged}
    return render(request, "players/restore.html", context)


def _tell_restored(request: HttpRequest, restored: RestoredClub) -> None:
    club = current_club()
    with translation.override(club.language), timezone.override(club.time_zone):
        when = formats.date_format(timezone.localtime(restored.made_at), "j E Y, H:i")
        sentences = [_("The club is back as it was on %(time)s.") % {"time": when}]
        if restored.is_signed_out:
            sentences.append(_("Everyone signs in again, with the card or password that they had."))
        if restored.is_paused:
            sentences.append(_("Play is paused until they have; resume it in the control room."))
    messages.success(request, " ".join(sentences))


class ResetPasswordForm(NewPasswordForm):
    account = forms.ModelChoiceField(
        User.objects.filter(is_staff=True, is_active=True).order_by("username"),
        label=gettext_lazy("Sign-in name"),
        empty_label=None,
    )
    field_order = ["account"]


@never_cache
@sensitive_post_parameters()
def reset_password(request: HttpRequest, token: str) -> HttpResponse:
    if not one_time_links.is_reset_token(token):
        # The second click of two finds the link spent.
        if request.method == "POST" and request.user.is_staff:
            return redirect("admin:index")
        return render(request, "players/reset_password.html", status=404)
    organisers = User.objects.filter(is_staff=True, is_active=True, groups__name=Role.ORGANISER)
    form = ResetPasswordForm(request.POST or None, initial={"account": organisers.order_by("pk").first()})
    if form.is_valid():
        with refusal_on(form, "password"):
            # Spent last, so that a weak password leaves the link working.
            with transaction.atomic():
                user = set_staff_password(
                    form.cleaned_data["account"], form.cleaned_data["password"], by=None
                )
                if not one_time_links.spend_reset_token(token):
                    raise Refused(_("This link has been used, or is too old"), "spent")
            forget_attempts(user.username)
            auth.login(request, user)
            messages.success(request, _("The new password is set."))
            return redirect("admin:index")
    return render(request, "players/reset_password.html", {"form": form})


pages = [
    path("<slug:token>/", set_up, name="club"),
    path("<slug:token>/restore/", restore, name="restore"),
    path("<slug:token>/password/", reset_password, name="password"),
]
