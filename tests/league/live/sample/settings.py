from league.site.settings import *  # noqa: F403
from league.site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.league.live.sample"]
ROOT_URLCONF = "tests.league.live.sample.urls"
