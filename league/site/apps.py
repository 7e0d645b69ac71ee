from importlib import import_module

from django.apps import AppConfig


class SiteConfig(AppConfig):
    name = "league.site"

    def ready(self) -> None:
        # Makes ours the app that `shared_task` and `current_app` find, on every thread.
        import_module("league.site.celery")
