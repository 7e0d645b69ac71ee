"""Writing entries to the audit trail."""

from django.db.models import Model

from league.audit.models import AuditEntry

MAX_REPEATS = 20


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


def record_repeatable(by: Model | None, act: str, subject: Model, **details: object) -> None:
    """For an act that a member may repeat at will: only the first `MAX_REPEATS` are recorded."""
    same = AuditEntry.objects.filter(subject_type=subject._meta.label_lower, subject_id=subject.pk, act=act)
    if same.filter(actor_id=by.pk if by else None).count() < MAX_REPEATS:
        record(by, act, subject, reason="", **details)
