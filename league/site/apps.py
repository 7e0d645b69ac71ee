from importlib import import_module

from django.apps import AppConfig
from django.db.models.signals import post_migrate, pre_migrate
from django.utils.module_loading import autodiscover_modules

from league.audit.triggers import install_triggers


class SiteConfig(AppConfig):
    name = "league.site"

    def ready(self) -> None:
        # Makes ours the app that `shared_task` and `current_app` find, on every thread.
        import_module("league.site.celery")
        autodiscover_modules("hooks")
        # A process may be asked to stream a page that another process rendered.
        autodiscover_modules("feeds")
        post_migrate.connect(install_triggers, sender=self)
        pre_migrate.connect(import_module("league.backups.scheduled").back_up_before_migrating, sender=self)
