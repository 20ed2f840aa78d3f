"""Settings files that people type: studies, questions and wordings."""

import tomllib
from pathlib import Path
from typing import Any, TypeVar

import pydantic
from django.conf import settings
from pydantic_core import ErrorDetails

from evalsite.errors import InputError, suggestion
from evalsite.tables.text import read_lines


class Section(pydantic.BaseModel):
    """A TOML table. Keys match in any letter case, and an unknown one is an error."""

    model_config = pydantic.ConfigDict(frozen=True, strict=True, allow_inf_nan=False)

    @pydantic.model_validator(mode="before")
    @classmethod
    def known_keys(cls, table: Any) -> Any:
        if not isinstance(table, dict):
            return table
        lowered = {key.lower(): value for key, value in table.items()}
        if len(lowered) < len(table):
            raise ValueError("a key is given twice, in different letter case. Keep one.")
        for key in lowered:
            if key not in cls.model_fields:
                raise ValueError(f"unknown key '{key}'. {suggestion(key, cls.model_fields)}")
        return lowered


Parsed = TypeVar("Parsed", bound=Section)


def read_toml(path: Path, shape: type[Parsed]) -> Parsed:
    return validated(path, parse_toml(path, "".join(read_lines(path))), shape)


def parse_toml(source: object, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(
            f"{source}: this is not valid TOML: {error}. "
            'Text needs "straight quotes", and numbers a decimal point.'
        ) from error


def validated(source: object, table: dict[str, Any], shape: type[Parsed]) -> Parsed:
    if "\\x00" in repr(table):
        raise InputError(f"{source}: a value holds a NUL character. Remove it.")
    try:
        return shape.model_validate(table)
    except pydantic.ValidationError as error:
        raise InputError(explain(source, error.errors()[0])) from error


def explain(path: object, problem: ErrorDetails) -> str:
    steps = [str(step + 1) if isinstance(step, int) else step for step in problem["loc"]]
    place = f"{path}, at {' '.join(steps)}" if steps else str(path)
    if problem["type"] == "value_error":
        return f"{place}: {problem['ctx']['error']}"
    if problem["type"] == "missing":
        return f"{place}: this is required. Add it."
    if problem["type"] == "list_type" and isinstance(problem["input"], dict):
        return f"{place}: write [[{steps[-1]}]], with double brackets."
    wanted = problem["msg"].replace("Input should", "this should")
    return f"{place}: {wanted}, not {str(problem['input'])[:80]!r}."


def built_in(kind: str) -> dict[str, Path]:
    """The questions or the wordings that we ship."""
    return {path.stem: path for path in (settings.TEMPLATES_FOLDER / f"{kind}s").glob("*.toml")}
