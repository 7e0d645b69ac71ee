from django.urls import reverse


def url(page, *rows):
    """The address of one of a tournament's pages at the desk, from rows or plain numbers."""
    return reverse(f"admin:events_tournament_{page}", args=[getattr(row, "pk", row) for row in rows])
