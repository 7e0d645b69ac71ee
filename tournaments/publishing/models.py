from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

ASKED_TO_PUBLISH = gettext_noop("Asked to publish now")


class Destination(models.Model):
    """Where the copy is sent, and how the last try went. There is one at most."""

    class Kind(models.TextChoices):
        GIT = "git", _("GitHub or Codeberg Pages")
        S3 = "s3", _("S3 storage")
        SFTP = "sftp", _("Web hosting (SFTP)")

    kind = models.CharField(max_length=10, choices=Kind)
    server = models.CharField(max_length=300)
    """The repository's or the storage's URL, or the SFTP server's name with its port."""
    folder = models.CharField(max_length=300)
    """The branch, the bucket with any prefix, or the folder."""
    user = models.CharField(max_length=200)
    address = models.URLField(_("address"), max_length=300)
    """Where people read the copy."""
    host_key = models.TextField(blank=True)
    """The SFTP server's key, once the organiser has accepted it."""
    offered_key = models.TextField(blank=True)
    """A key that the server showed instead."""
    is_removing = models.BooleanField(default=False)
    """The copy is being taken down, after which the row goes."""
    revision = models.PositiveIntegerField(default=0)
    """Counts the organiser's changes, so that a run that began before one does not answer for it."""

    tried_revision = models.PositiveIntegerField(null=True)
    tried_at = models.DateTimeField(null=True)
    failures = models.PositiveIntegerField(default=0)
    problem = models.CharField(max_length=20, blank=True)
    detail = models.TextField(blank=True)
    """What the host or the library said."""
    published_at = models.DateTimeField(null=True)
    published_news = models.CharField(max_length=64, blank=True)
    published_privacy = models.CharField(max_length=64, blank=True)
    """These two are what `sending.news` and `sending.privacy` gave when the copy was made."""

    class Meta:
        verbose_name = _("publishing")

    def __str__(self) -> str:
        return self.address

    @property
    def is_waiting(self) -> bool:
        return self.tried_revision != self.revision
