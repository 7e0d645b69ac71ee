import os
import tempfile

os.environ.setdefault("TRIKON_HOME", tempfile.mkdtemp(prefix="trikon-tests-"))

from league.site.settings import *  # noqa: F403

SECRET_KEY = "only for tests"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
