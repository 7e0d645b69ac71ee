"""`{% load links %}`: menu links that mark the open page, and links as QR codes."""

import segno
from django import template
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from league.live.site_url import link_reach

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, name: str, label: str, *args: object, exact: bool = False) -> str:
    """A link, marked as current on its own page and, unless `exact`, on the pages under it."""
    url = reverse(name, args=args)
    path = getattr(context.get("request"), "path", "")
    if path == url or (not exact and url != "/" and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)


register.filter(link_reach)


@register.filter
def qr_svg(text: str) -> SafeString:
    """It fills the width of its box, and is black on white in any theme, as cameras need."""
    drawing = segno.make_qr(text, error="m").svg_inline(omitsize=True, light="#fff", svgclass="qr")
    opening = format_html('<svg role="img" aria-label="{}"', _("QR code"))
    return opening + mark_safe(drawing.removeprefix("<svg"))
