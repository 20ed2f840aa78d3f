"""The product's settings, in a data folder that is thrown away."""

import atexit
import os
import shutil
import tempfile

os.environ["EVALSITE_HOME"] = tempfile.mkdtemp(prefix="evalsite-tests-")
atexit.register(shutil.rmtree, os.environ["EVALSITE_HOME"], ignore_errors=True)
# The tests never touch the user's own database, queue or address.
for name in ("DATABASE_URL", "CELERY_BROKER_URL", "EVALSITE_URL", "EVALSITE_MODELS"):
    os.environ.pop(name, None)
if url := os.environ.get("EVALSITE_TEST_DATABASE_URL"):
    os.environ["DATABASE_URL"] = url
# Nor any marketplace: these loopback addresses hold until a test starts a stand-in.
for name in [name for name in os.environ if name.startswith(("AWS_", "PROLIFIC_"))]:
    del os.environ[name]
os.environ |= dict.fromkeys(["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "made-up-secret")
os.environ |= dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE"], os.devnull)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in ("AWS_ENDPOINT_URL_MTURK", "PROLIFIC_API_URL", "PROLIFIC_APP_URL"):
    os.environ[name] = "http://127.0.0.1:1"
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["OMP_NUM_THREADS"] = "1"  # tiny models gain nothing, and busy cores stall a team

from evalsite.settings import *  # noqa: E402, F403
from evalsite.settings import DATABASES, HOME  # noqa: E402

if not url:
    # On disk, where the servers and commands that tests start can reach it.
    DATABASES["default"]["TEST"] = {"NAME": str(HOME / "db.sqlite3")}
