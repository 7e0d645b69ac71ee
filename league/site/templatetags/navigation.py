"""Links that know whether they lead to the page that is open."""

from django import template
from django.urls import reverse
from django.utils.html import format_html

register = template.Library()


@register.simple_tag(takes_context=True)
def nav_link(context: template.Context, name: str, label: str, *args: object, exact: bool = False) -> str:
    """A link, marked as current on its own page and, unless `exact`, on the pages under it."""
    url = reverse(name, args=args)
    path = getattr(context.get("request"), "path", "")
    if path == url or (not exact and url != "/" and path.startswith(url)):
        return format_html('<a href="{}" aria-current="page">{}</a>', url, label)
    return format_html('<a href="{}">{}</a>', url, label)
