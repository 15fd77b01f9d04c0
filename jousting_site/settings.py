"""Settings. A host changes them only through the environment: see docs/hosting.md."""

from datetime import timedelta
from pathlib import Path
from typing import Any

import django_stubs_ext
import environ
import platformdirs
from django.http.request import split_domain_port

from jousting_site import environment
from jousting_site.data_folder import secret_key

django_stubs_ext.monkeypatch()

PACKAGE = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside this package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent
DATA_FOLDER = Path(environment.text("JOUSTING_DATA") or platformdirs.user_data_dir("jousting")).expanduser().resolve()

SECRET_KEY = secret_key(DATA_FOLDER)
DEBUG = environ.Env().bool("JOUSTING_DEBUG", False)

HSTS_SECONDS = int(timedelta(days=365).total_seconds())
PUBLIC_URL = environment.public_url()
if PUBLIC_URL:
    _scheme, _, _host = PUBLIC_URL.partition("://")
    ALLOWED_HOSTS = [split_domain_port(_host)[0], "localhost", "127.0.0.1", "[::1]"]
    CSRF_TRUSTED_ORIGINS = [PUBLIC_URL]
    if _scheme == "https":
        SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = True
        SECURE_SSL_HOST = _host
        SECURE_REDIRECT_EXEMPT = ["^healthz$"]
        SECURE_HSTS_SECONDS = HSTS_SECONDS
else:
    # A laptop's addresses change with the Wi-Fi, so EntranceMiddleware checks them.
    ALLOWED_HOSTS = ["*"]
# HSTS for subdomains and for preloading would bind sites that are not ours.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]

INSTALLED_APPS = [
    "jousting_site",
    "tournaments.core",
    "tournaments.heraldry",
    "tournaments.scene",
    "tournaments.campaigns",
    "tournaments.jobs",
    "tournaments.rosters",
    "tournaments.houserules",
    "tournaments.bouts",
    "tournaments.tourneys",
    "tournaments.autopilot",
    "tournaments.banners",
    "tournaments.stakes",
    "tournaments.drafts",
    "tournaments.interventions",
    "tournaments.bridge",
    "tournaments.console",
    "tournaments.stands",
    "tournaments.wagers",
    "tournaments.players",
    "tournaments.chronicle",
    "tournaments.rulebook",
    "tournaments.notices",
    "tournaments.screens",
    "tournaments.backups",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "axes",
    "crispy_forms",
    "crispy_bootstrap5",
    "csp",
    "template_partials",
]

MIDDLEWARE = [
    "jousting_site.entrances.EntranceMiddleware",
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "csp.middleware.CSPMiddleware",
    "jousting_site.resubmission.ResubmissionMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "tournaments.core.time_zones.TimeZoneMiddleware",
    "tournaments.campaigns.devices.DeviceMiddleware",
    "jousting_site.errors.RefusalMiddleware",
    "jousting_site.clock.ClockStepMiddleware",
    "tournaments.screens.catching_up.CatchingUpMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "jousting_site.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "jousting_site.laptop.for_templates",
            ],
        },
    }
]
FORM_RENDERER = "tournaments.core.form_rendering.Renderer"
CRISPY_ALLOWED_TEMPLATE_PACKS = CRISPY_TEMPLATE_PACK = "bootstrap5"

_database: dict[str, Any] = environment.database() or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": DATA_FOLDER / "jousting.sqlite3",
}
if "sqlite" in _database["ENGINE"]:
    # Without these three, writers that meet are told "database is locked". FULL makes an acknowledged pick durable,
    # and on macOS, whose plain fsync leaves it in the drive's cache, so does fullfsync.
    _database["OPTIONS"] = {
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON",
        "transaction_mode": "IMMEDIATE",
        "timeout": 20,
    }
else:
    _database.setdefault("OPTIONS", {}).setdefault("connect_timeout", 5)
    # A cursor would outlive its transaction, and a pooler such as pgbouncer may then hand over another connection.
    _database["DISABLE_SERVER_SIDE_CURSORS"] = True
# Django runs on a fixed set of threads, each of which keeps its connection.
DATABASES = {"default": _database | {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}}
# For the scenes and logs of resolved rides. Their keys hold all that they depend on, so each process can keep its own.
CACHES = {"default": {"BACKEND": "django.core.cache.backends.locmem.LocMemCache", "OPTIONS": {"MAX_ENTRIES": 900}}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "campaigns.User"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = LOGOUT_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = int(timedelta(days=365).total_seconds())
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"
CSRF_FAILURE_VIEW = "jousting_site.errors.csrf_failure"

# By name and address together: a whole room shares one address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_USERNAME_CALLABLE = "tournaments.campaigns.throttle.login_name"
AXES_FAILURE_LIMIT = 8
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_LOCKOUT_TEMPLATE = "accounts/locked_out.html"
AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": ["'self'"],
        "base-uri": ["'none'"],
        "form-action": ["'self'"],
        "frame-ancestors": ["'none'"],
        "object-src": ["'none'"],
    }
}
# Browsers ignore this header over plain HTTP, and say so in the console.
SECURE_CROSS_ORIGIN_OPENER_POLICY = "same-origin" if PUBLIC_URL.startswith("https") else None

STATIC_URL = "/static/"
# It is emptied at every start, so it has a name that no folder of the host's would have.
STATIC_ROOT = DATA_FOLDER / "collected-static"
STATICFILES_DIRS = [ASSETS / "static"]
STORAGES = {"staticfiles": {"BACKEND": "servestatic.storage.CompressedManifestStaticFilesStorage"}}

LANGUAGE_CODE = "en-gb"
USE_I18N = False
TIME_ZONE = "UTC"

# How long a ride's scene plays. The result stays off every other screen for this long.
SCENE_LENGTH = timedelta(seconds=7)

CLOUDFLARED_RELEASE = "https://api.github.com/repos/cloudflare/cloudflared/releases/latest"
# How long a tunnel may take to register its first connection.
TUNNEL_PATIENCE = timedelta(seconds=45)

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        # On the internet, passers-by try other names all day, and each would leave a traceback.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
        # Its warnings quote the address, and a webhook's is a secret.
        "urllib3": {"level": "CRITICAL"},
    },
}
