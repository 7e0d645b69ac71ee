from league.site.settings import *  # noqa: F403
from league.site.settings import INSTALLED_APPS

INSTALLED_APPS = [*INSTALLED_APPS, "tests.live.sample"]
ROOT_URLCONF = "tests.live.sample.urls"
