from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import pre_migrate
from django.utils.module_loading import autodiscover_modules


class SiteConfig(AppConfig):
    name = "league.site"

    def ready(self) -> None:
        # Makes ours the app that `shared_task` and `current_app` find, on every thread.
        import_module("league.site.celery")
        autodiscover_modules("hooks")
        pre_migrate.connect(import_module("league.backups.scheduled").back_up_before_migrating, sender=self)
