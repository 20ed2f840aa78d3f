"""The data folder, and the small files in it that exist before the database does."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

import platformdirs

from evalsite.errors import InputError


def folder() -> Path:
    named = os.environ.get("EVALSITE_HOME")
    return Path(named).expanduser().resolve() if named else platformdirs.user_data_path("evalsite")


def create() -> Path:
    """The data folder, made if need be and then readable by its owner alone."""
    home = folder()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        (home / "queue").mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"{home}: cannot use this as the data folder ({error.strerror}). "
            "Set EVALSITE_HOME to a folder that you can write to."
        ) from error
    return home


def switch_to_demo() -> None:
    """Points this process and its children away from the user's database, queue and address."""
    os.environ["EVALSITE_HOME"] = str(create() / "demo")
    for variable in ("DATABASE_URL", "CELERY_BROKER_URL", "EVALSITE_URL", "EVALSITE_MODELS"):
        os.environ.pop(variable, None)


def secret_key() -> str:
    path = create() / "secret-key"
    if not path.exists():
        # The draft has mode 0600. Linking it is atomic, so racing processes agree on one key.
        with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text()


def remember_address(address: str) -> None:
    (folder() / "address").write_text(address)


def address() -> str:
    """What links start with: the public address, or else where the site was last served."""
    last_served = folder() / "address"
    local = last_served.read_text() if last_served.exists() else "http://127.0.0.1:8000"
    return (os.environ.get("EVALSITE_URL") or local).rstrip("/")
