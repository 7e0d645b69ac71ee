"""Carrying out only what a preview showed."""

from hashlib import sha256

from django.utils.translation import gettext as _

from league.refusals import Refused


def fingerprint_of(*facts: object) -> str:
    """The facts are plain values, whose `repr` is the same in every process."""
    return sha256(repr(facts).encode()).hexdigest()


def require_as_previewed(previewed: str, fingerprint: str) -> None:
    """A caller that showed no preview passes an empty string."""
    if previewed and previewed != fingerprint:
        raise Refused(_("The preview has changed. Look it over and confirm again."), "stale_preview")
