"""Django's settings, from the few environment variables that docs/commands.md lists."""

from pathlib import Path

import environ
from platformdirs import user_data_path

env = environ.Env()
SITE_DIR = Path(__file__).resolve().parent

TRIKON_HOME = Path(env.str("TRIKON_HOME", "") or user_data_path("trikon", appauthor=False))
TRIKON_DEMO = env.bool("TRIKON_DEMO", False)
TRIKON_PUBLIC_URL = env.str("TRIKON_PUBLIC_URL", "").rstrip("/")
REDIS_URL = env.str("REDIS_URL", "")
TRIKON_HOST = env.str("TRIKON_HOST", "127.0.0.1")

DEBUG = False
SECRET_KEY = env.str("TRIKON_SECRET_KEY", "")
ALLOWED_HOSTS = ["localhost", "127.0.0.1"]

INSTALLED_APPS = [
    "league.site",
    "league.audit",
    "league.live",
    "league.players",
    "league.ledger",
    "league.seasons",
    "tournaments.tables",
    "tournaments.events",
    "tournaments.payouts",
    "tournaments.clock",
    "tournaments.lobby",
    "tournaments.desk",
    "tournaments.rehearsal",
    "tournaments.desk.admin_config.DeskAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "league.players.middleware.ClubMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "league.site.urls"
AUTH_USER_MODEL = "players.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": TRIKON_HOME / "trikon.sqlite3"}}

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # A checkout keeps them at the top; a wheel ships them inside this package.
        "DIRS": [SITE_DIR / "templates", SITE_DIR.parent.parent / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "league.players.middleware.club_context",
            ]
        },
    }
]

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ru", "Русский")]
LOCALE_PATHS = [SITE_DIR / "locale"]
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
