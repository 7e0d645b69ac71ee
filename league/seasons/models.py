from django.db import models
from django.utils.translation import gettext_lazy as _


class Season(models.Model):
    name = models.CharField(_("name"), max_length=100)

    class Meta:
        verbose_name = _("season")
        verbose_name_plural = _("seasons")

    def __str__(self) -> str:
        return self.name
