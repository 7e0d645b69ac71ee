from importlib import import_module
from pkgutil import iter_modules

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _

from tournaments.events import formats


class EventsConfig(AppConfig):
    name = "tournaments.events"
    verbose_name = _("Tournaments")

    def ready(self) -> None:
        for module in iter_modules(formats.__path__, f"{formats.__name__}."):
            import_module(module.name)
