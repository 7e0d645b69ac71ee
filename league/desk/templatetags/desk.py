"""`{% load desk %}`: the names of accounts, and headings for the cells of the admin's lists on a phone."""

import re
from typing import Any

from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import capfirst

from league.ledger.models import Account
from league.ledger.statements import account_name

register = template.Library()
BLANK = re.compile(r"<td[^>]*>(-|&nbsp;)?</td>")


@register.filter
def with_headings(cells: list[SafeString], headers: list[dict[str, Any]]) -> list[SafeString]:
    return [_with_heading(cell, header["text"]) for cell, header in zip(cells, headers, strict=True)]


def _with_heading(cell: SafeString, heading: str) -> SafeString:
    if not cell.startswith('<td class="field-'):
        return cell
    mark = "data-blank" if BLANK.fullmatch(cell) else format_html('data-heading="{}"', capfirst(heading))
    return mark_safe(cell.replace("<td", f"<td {mark}", 1))


@register.filter
def staff_name(account: Account) -> str:
    return account_name(account)


@register.filter
def public_name(account: Account) -> str:
    return account_name(account, public=True)
