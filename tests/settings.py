"""The real settings, with a data folder of their own. DATABASE_URL runs the tests on PostgreSQL."""

import atexit
import os
import shutil
import tempfile

os.environ["FORETALLY_DATA_DIR"] = _folder = tempfile.mkdtemp(prefix="foretally-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)

from contest.settings import *  # noqa: E402, F403
from contest.settings import DATABASE_URL, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
if not DATABASE_URL:
    # A file, as in use: in memory, connections would not lock each other out.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
