from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class LiveConfig(AppConfig):
    name = "league.live"

    def ready(self) -> None:
        # A process may be asked to stream a page that another process drew.
        autodiscover_modules("feeds")
