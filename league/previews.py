"""Refusing a confirmed action if its preview or confirmation page is out of date."""

from collections.abc import Callable
from copy import copy
from hashlib import sha256

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, QueryDict
from django.template.response import TemplateResponse
from django.utils.translation import gettext as _

from league.refusals import Refused

PROMISED = "promised"
"""The context variable and hidden input that carry a confirmation page's fingerprint."""


def fingerprint_of(*facts: object) -> str:
    """The facts are plain values, whose `repr` is the same in every process."""
    return sha256(repr(facts).encode()).hexdigest()


def require_as_previewed(previewed: str, fingerprint: str) -> None:
    """A caller that showed no preview passes an empty string."""
    if previewed and previewed != fingerprint:
        raise Refused(_("The preview has changed. Look it over and confirm again."), "stale_preview")


def promise_of(*contents: object) -> str:
    """The fingerprint of the sentences and figures on a confirmation page."""
    return fingerprint_of(*map(str, contents))


def act_as_promised(request: HttpRequest, view: Callable[[HttpRequest], HttpResponse]) -> HttpResponse:
    """Render the confirmation page again, and run the POST only if it is unchanged. Otherwise show it."""
    if PROMISED not in request.POST:
        return view(request)
    get_request = copy(request)
    get_request.method = "GET"
    vars(get_request)["POST"] = QueryDict()
    page = view(get_request)
    if not isinstance(page, TemplateResponse):
        # There is nothing left to confirm, and the view has said why.
        return page
    context = page.context_data or {}
    if context.get(PROMISED) == request.POST[PROMISED]:
        return view(request)
    for field in context.get("form") or ():
        field.form.initial[field.name] = field.field.widget.value_from_datadict(
            request.POST, {}, field.html_name
        )
    messages.warning(
        request, _("Things have changed since you opened this page, so nothing was done. Check it again.")
    )
    return page
