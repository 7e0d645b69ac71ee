"""The same pages stand in the desk's frame for staff, and in the site's for a named member."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse

from league.players.role_admin import admin_page


def at_desk(request: HttpRequest) -> bool:
    return request.resolver_match is not None and request.resolver_match.namespace == "admin"


def case_url(request: HttpRequest, page: str, dispute_id: int) -> str:
    """`page` is "case", "cards", "record" or "rule"."""
    if at_desk(request):
        return reverse(f"admin:disputes_dispute_{'change' if page == 'case' else page}", args=[dispute_id])
    return reverse(f"lobby:arbiter_{page}", args=[dispute_id])


def framed(request: HttpRequest, template: str, title: object, **context: object) -> HttpResponse:
    """Only the desk shows real names where the club hides them."""
    if at_desk(request):
        return admin_page(request, template, title, frame="disputes/desk_frame.html", desk=True, **context)
    return render(request, template, {"title": title, "frame": "disputes/site_frame.html", **context})
