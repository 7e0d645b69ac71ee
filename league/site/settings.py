"""Django's settings, from the few environment variables that docs/commands.md lists."""

from pathlib import Path

from django.utils.functional import lazy

from league.site import environment as env
from league.site.allowed_hosts import AllowedHosts
from league.site.logs import is_not_health_check
from league.site.secret_key import secret_key

SITE_DIR = Path(__file__).resolve().parent
public_url = env.public_url()

TRIKON_HOME = env.home()
TRIKON_DEMO = env.flag("TRIKON_DEMO")
TRIKON_REHEARSAL = env.text("TRIKON_REHEARSAL") if TRIKON_DEMO else ""
TRIKON_PUBLIC_URL = public_url.geturl()
TRIKON_HOST = env.text("TRIKON_HOST", "127.0.0.1")
TRIKON_MAX_STREAMS = env.number("TRIKON_MAX_STREAMS", 2000)
TRIKON_KEEP_BACKUPS = max(1, env.number("TRIKON_KEEP_BACKUPS", 14))
TRIKON_TELEGRAM_API = env.text("TRIKON_TELEGRAM_API", "https://api.telegram.org").rstrip("/")
TRIKON_KEY_IS_GENERATED = not env.text("TRIKON_SECRET_KEY")
REDIS_URL = env.redis_url()

DEBUG = False
# Lazy, so that a command that signs nothing creates no folder.
SECRET_KEY = env.text("TRIKON_SECRET_KEY") or lazy(secret_key, str)(TRIKON_HOME)
ALLOWED_HOSTS = AllowedHosts(
    [
        "localhost",
        "127.0.0.1",
        "[::1]",
        *env.text("TRIKON_ALLOWED_HOSTS").replace(",", " ").split(),
    ],
    bound_to=TRIKON_HOST,
)

if public_url.hostname:
    ALLOWED_HOSTS.append(f"[{public_url.hostname}]" if ":" in public_url.hostname else public_url.hostname)
    CSRF_TRUSTED_ORIGINS = [TRIKON_PUBLIC_URL]
# Club Wi-Fi is plain http, where a Secure cookie would make signing in fail.
if public_url.scheme == "https":
    SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = LANGUAGE_COOKIE_SECURE = True
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT, SECURE_SSL_HOST = True, public_url.netloc
    SECURE_HSTS_SECONDS = 30 * 24 * 60 * 60
    # These ask to force HTTPS on every name under the club's domain, which is not one site's to decide.
    SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
else:
    # Browsers ignore this header on plain http, and log an error.
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None

INSTALLED_APPS = [
    "league.site",
    "league.audit",
    "league.live",
    "league.online",
    "league.outside",
    "league.players",
    "league.messaging",
    "league.ledger",
    "league.seasons",
    "league.desk",
    "tournaments.tables",
    "tournaments.events",
    "tournaments.payouts",
    "tournaments.disputes",
    "tournaments.clock",
    "tournaments.notices",
    "tournaments.lobby",
    "tournaments.publishing",
    "tournaments.desk",
    "tournaments.rehearsal",
    "tournaments.api",
    "league.desk.apps.DeskAdminConfig",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "rest_framework",
    "drf_spectacular_sidecar",
]

MIDDLEWARE = [
    "league.site.outside_middleware.outside_https",
    "league.site.middleware.health_middleware",
    "django.middleware.security.SecurityMiddleware",
    "league.site.middleware.content_security_policy",
    "league.site.middleware.limit_size",
    "league.site.middleware.CompressText",
    "league.site.staticfiles.AssetMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "league.players.middleware.ClubMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "league.players.middleware.MovedDeviceMiddleware",
    "league.site.outside_middleware.close_staff_outside",
    "django.contrib.messages.middleware.MessageMiddleware",
    "tournaments.lobby.guest_access.GuestAccessMiddleware",
    "league.membership.middleware.sign_in_once_approved",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

# `league.site.middleware` has refused what is too large before Django counts.
DATA_UPLOAD_MAX_MEMORY_SIZE = FILE_UPLOAD_MAX_MEMORY_SIZE = 8 * 2**20

ROOT_URLCONF = "league.site.urls"
AUTH_USER_MODEL = "players.User"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

DATABASES = {"default": env.database(TRIKON_HOME)}

AUTHENTICATION_BACKENDS = ["league.players.logins.Backend"]
SESSION_ENGINE = "league.site.sessions"
LOGIN_URL = "players:sign_in_help"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "/"
# A player signs in once a season, and cookies ignore ports, so the demo must not overwrite the club's.
SESSION_COOKIE_AGE = LANGUAGE_COOKIE_AGE = 365 * 24 * 60 * 60
SESSION_COOKIE_NAME = "trikon_demo" if TRIKON_DEMO else "sessionid"
if TRIKON_REHEARSAL:
    SESSION_COOKIE_NAME, CSRF_COOKIE_NAME = "trikon_rehearsal", "trikon_rehearsal_csrf"
    MESSAGE_STORAGE = "django.contrib.messages.storage.session.SessionStorage"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{rule}Validator"}
    for rule in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]

# Pages and models of tournaments, which the club's own code may not name.
OWN_TABLE_URL = "lobby:own_table"
RULES_URL = "lobby:games"
SEASON_URL = "lobby:season"
PAST_NIGHT_URL = "lobby:past_night"
NEW_TOURNAMENT_URL = "admin:events_tournament_add"
# The keys in the details of an audit entry that hold an id, each with its model.
AUDIT_DETAIL_MODELS = {"season": "seasons.season", "tournament": "events.tournament", "hand": "tables.hand"}
# Acts on these go on all night, and change nothing that an import reads.
AUDIT_SUBJECTS_OF_PLAY = ["events.entry", "events.tournament", "tables.table", "disputes.dispute"]
# Pages whose links people send each other. Signing in with a code leads back to them.
SHARED_URLS = ("lobby:open_tables", "lobby:open_table", "lobby:sign_up")

REST_FRAMEWORK = {
    # A view that does not say who may call it is closed.
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAdminUser"],
    "DEFAULT_AUTHENTICATION_CLASSES": [],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "OAS_VERSION": "3.1.0",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "SORT_OPERATIONS": False,
    "ENABLE_DJANGO_DEPLOY_CHECK": False,
}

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
# So that a widget's template is found where the others are.
FORM_RENDERER = "django.forms.renderers.TemplatesSetting"

LANGUAGE_CODE = "en"
LANGUAGES = [("en", "English"), ("ru", "Русский")]
LOCALE_PATHS = [SITE_DIR / "locale"]
TIME_ZONE = "UTC"
USE_TZ = True

STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0
STORAGES = {
    "default": {"BACKEND": "django.core.files.storage.FileSystemStorage"},
    "staticfiles": {"BACKEND": "league.site.staticfiles.AssetStorage"},
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"redacting": {"()": "league.site.logs.RedactingFormatter"}},
    "filters": {
        "outages": {"()": "league.site.logs.OutageFilter"},
        "health": {"()": "django.utils.log.CallbackFilter", "callback": is_not_health_check},
    },
    "handlers": {
        "stderr": {"class": "logging.StreamHandler", "formatter": "redacting", "filters": ["outages"]}
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "league": {"level": "INFO"},
        "tournaments": {"level": "INFO"},
        # Its messages quote addresses, with parts of their tokens.
        "apprise": {"level": "CRITICAL"},
        "django": {"handlers": [], "level": "WARNING"},
        # Do not log 4xx responses, such as a refused move or a mistyped address.
        "django.request": {"level": "ERROR", "filters": ["health"]},
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
