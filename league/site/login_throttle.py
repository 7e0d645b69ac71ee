"""Throttling staff logins, to limit guesses at a password.

A whole room may share one IP address, so attempts are counted for each account and source. The source is
the address, or a cookie if the browser has signed in to that account before. So nobody can lock the
organiser out by guessing wrongly on purpose.
"""

import logging
import math
import secrets
from datetime import timedelta
from typing import Any

from django.contrib import admin
from django.contrib.admin.forms import AdminAuthenticationForm
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy, ngettext

from league.players.models import User
from league.site.models import SignInAttempt
from league.spelling import fold

logger = logging.getLogger(__name__)
WINDOW = timedelta(minutes=15)
MAX_ATTEMPTS_PER_SOURCE = 5
MAX_ATTEMPTS_FROM_UNKNOWN_BROWSERS = 30
KNOWN_BROWSER_AGE = timedelta(days=365)


class ThrottledLoginForm(AdminAuthenticationForm):
    error_messages = {
        **AdminAuthenticationForm.error_messages,
        "invalid_login": gettext_lazy(
            "The sign-in name or the password is wrong. Check Caps Lock and the keyboard's language."
        ),
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = gettext_lazy("Sign-in name")

    def clean_username(self) -> str:
        """The name as it is stored, in whatever case it was typed."""
        typed: str = self.cleaned_data["username"]
        names = list(User.objects.filter(is_staff=True).values_list("username", flat=True))
        return typed if typed in names else next((one for one in names if fold(one) == fold(typed)), typed)

    def clean(self) -> dict[str, Any]:
        name = self.cleaned_data.get("username")
        if not name or not self.cleaned_data.get("password"):
            return super().clean()
        assert self.request is not None
        attempt = _count_attempt(self.request, name)
        cleaned = super().clean()
        SignInAttempt.objects.filter(account=attempt.account, source=attempt.source).delete()
        return cleaned


@login_not_required
def staff_sign_in(request: HttpRequest) -> HttpResponse:
    """The admin's own page, which also marks the browser as known."""
    response = admin.site.login(request)
    if request.method == "POST" and response.status_code == 302 and request.user.is_staff:
        response.set_signed_cookie(
            _cookie_name(request.user.get_username()),
            secrets.token_hex(8),
            max_age=KNOWN_BROWSER_AGE,
            path=request.path,
            secure=request.is_secure(),
            httponly=True,
            samesite="Lax",
        )
    return response


def forget_attempts(name: str) -> None:
    SignInAttempt.objects.filter(account=_digest(fold(name))).delete()


def _count_attempt(request: HttpRequest, name: str) -> SignInAttempt:
    now, account = timezone.now(), _digest(fold(name))
    browser = request.get_signed_cookie(_cookie_name(name), default=None, max_age=KNOWN_BROWSER_AGE)
    source = _digest(browser or request.META.get("REMOTE_ADDR", ""))
    SignInAttempt.objects.filter(at__lte=now - WINDOW).delete()
    # Attempts dated in the future, after the clock was set back, would otherwise lengthen the wait.
    SignInAttempt.objects.filter(at__gt=now).update(at=now)
    # Written before it is counted, so that guesses sent all at once count one another.
    attempt = SignInAttempt.objects.create(account=account, source=source, known_browser=bool(browser))
    others = SignInAttempt.objects.filter(account=account).exclude(pk=attempt.pk).order_by("-at")
    limits = [(others.filter(source=source), MAX_ATTEMPTS_PER_SOURCE)]
    if not browser:
        limits.append((others.filter(known_browser=False), MAX_ATTEMPTS_FROM_UNKNOWN_BROWSERS))
    if blocking := [row.at for rows, limit in limits for row in rows[limit - 1 : limit]]:
        attempt.delete()
        logger.warning("Too many wrong passwords for one account from %s.", request.META.get("REMOTE_ADDR"))
        minutes = max(1, math.ceil((max(blocking) + WINDOW - now).total_seconds() / 60))
        message = ngettext(
            "Too many wrong passwords. Try again in %(minutes)s minute.",
            "Too many wrong passwords. Try again in %(minutes)s minutes.",
            minutes,
        )
        raise ValidationError(message % {"minutes": minutes}, "too_many_attempts")
    return attempt


def _cookie_name(name: str) -> str:
    return f"known_{_digest(fold(name))[:12]}"


def _digest(text: str) -> str:
    # People do type their password into the box for the name.
    return salted_hmac("trikon.attempts", text, algorithm="sha256").hexdigest()
