from django import template

from league.ledger.models import Account
from league.ledger.statements import account_name

register = template.Library()


@register.filter
def staff_name(account: Account) -> str:
    return account_name(account)


@register.filter
def public_name(account: Account) -> str:
    return account_name(account, public=True)
