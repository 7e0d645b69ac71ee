"""The words of a complaint or a reason."""

from django.utils.translation import gettext as _

from league.refusals import Refused
from tournaments.disputes.models import MOST_LETTERS


def checked_text(text: str) -> str:
    # PostgreSQL cannot store a null character.
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if len(text) > MOST_LETTERS:
        raise Refused(
            _("Shorten the text: the limit is %(most)s characters.") % {"most": MOST_LETTERS}, "too_long"
        )
    return text
