"""`{% load qr %}{{ address|qr_svg }}`: a QR code drawn in the page."""

import segno
from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from league.live.site_url import link_reach

register = template.Library()
register.filter(link_reach)


@register.filter
def qr_svg(text: str) -> SafeString:
    """It fills the width of its box, and is black on white in any theme, as cameras need."""
    drawing = segno.make_qr(text, error="m").svg_inline(omitsize=True, light="#fff", svgclass="qr")
    opening = format_html('<svg role="img" aria-label="{}"', _("QR code"))
    return opening + mark_safe(drawing.removeprefix("<svg"))
