from django.apps import AppConfig
from django.db.models.signals import post_migrate
from django.utils.translation import gettext_lazy as _

from league.audit.triggers import install_triggers


class AuditConfig(AppConfig):
    name = "league.audit"
    verbose_name = _("Audit trail")

    def ready(self) -> None:
        post_migrate.connect(install_triggers, sender=self)
