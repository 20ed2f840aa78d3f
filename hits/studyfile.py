"""The study file. docs/studies.md describes each key."""

from typing import Annotated, Literal, Self

import pydantic
from pydantic import Field

from evalsite.tomlfiles import Section
from hits.questions import Text

Count = Annotated[int, Field(ge=1, le=10**9)]
PerPage = Annotated[int, Field(ge=1, le=100)]
Seconds = Annotated[float, Field(gt=0, le=3600)]
Amount = Annotated[float, Field(ge=0, le=10**7)]


class BatchSpec(Section):
    question: Text
    name: Text | None = None
    top: Count | None = None
    sample: Count | None = None
    paired: bool = False
    by: Annotated[Text, pydantic.AfterValidator(str.casefold)] | None = None
    per_page: PerPage | None = None
    seconds_per_item: Seconds | None = None


class Crowd(Section):
    channel: Annotated[
        Literal["link"], pydantic.BeforeValidator(lambda name: str(name).lower())
    ] = "link"
    raters: int = Field(3, ge=1, le=100)
    per_page: PerPage = 10
    seconds_per_item: Seconds = 8
    hourly: Amount = 15.00
    currency: Annotated[
        str, Field(pattern=r"^[A-Za-z]{3}$"), pydantic.AfterValidator(str.upper)
    ] = "USD"
    budget: Amount | None = None
    invite_only: bool = False
    pages_per_rater: Count | None = None
    page_minutes: float | None = Field(None, gt=0, le=10_000)
    completion_code: Text | None = None
    completion_url: Annotated[str, Field(pattern=r"^https?://[^\s/]\S*$")] | None = None


class Consent(Section):
    contact: Text | None = None
    warning: Text = (
        "The sentences come from computer programs and from the web. "
        "Some may be false, biased or offensive."
    )
    text: str = ""


class StudySpec(Section):
    name: Text
    systems: list[Text] = Field(min_length=1, max_length=100)
    seed: int = 1
    wording: Text = "plain"
    predicates: list[Text] | None = Field(None, min_length=1)
    subjects: Text | None = None
    batch: list[BatchSpec] = Field(min_length=1, max_length=100)
    crowd: Crowd = Crowd()
    consent: Consent = Consent()

    @pydantic.model_validator(mode="after")
    def check_systems(self) -> Self:
        if len(set(self.systems)) < len(self.systems):
            raise ValueError("`systems` names a system twice. Name each once.")
        return self
