"""Writing the trail."""

from django.db.models import Model

from league.audit.models import AuditEntry


def record(
    by: Model | None, act: str, subject: Model | None = None, *, reason: str = "", **details: object
) -> None:
    """Note an act, in the transaction that does it. Mark `act` with `gettext_noop`.

    An entry can never be changed, so keep names, contact details and cards out of `details`:
    a member may later ask to be anonymised.
    """
    AuditEntry.objects.create(
        actor_id=by.pk if by else None,
        act=act,
        subject_type=subject._meta.label_lower if subject else "",
        subject_id=subject.pk if subject else None,
        details=details,
        reason=reason,
    )
