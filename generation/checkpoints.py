"""Trained models: folders in the data folder, each with a record of how it was made."""

import json
from pathlib import Path
from typing import Any

from django.conf import settings

from evalsite.errors import InputError
from evalsite.processes import models_installed

RECORD = "evalsite.json"
INSTALL_MODELS = 'pip install ".[models]"'


def require_models() -> None:
    if not models_installed():
        raise InputError(
            f"This needs torch and transformers. In the evalsite checkout, run: {INSTALL_MODELS}"
        )


def trained_folder(name: str) -> Path:
    home: Path = settings.HOME
    return home / "models" / name


def pin(model: str) -> str:
    """The model's name as a worker in another directory must be given it."""
    is_folder = Path(model).is_dir() and not (trained_folder(model) / RECORD).exists()
    return str(Path(model).resolve()) if is_folder else model


def source(model: str) -> str:
    """What to load: a trained name comes before a folder or a hub id."""
    return str(trained_folder(model)) if (trained_folder(model) / RECORD).exists() else model


def record(model: str) -> dict[str, Any] | None:
    """How the model was trained, if it was trained here."""
    path = Path(source(model)) / RECORD
    return json.loads(path.read_text("utf-8")) if path.exists() else None
