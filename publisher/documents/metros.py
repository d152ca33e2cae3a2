"""metros.json: the places that a release may report on."""

from collections import Counter
from typing import Annotated, Self

from pydantic import Field, model_validator

from publisher.documents.base import MAX_METROS, CellId, Document, Line, Part
from publisher.documents.vocabulary import (
    GLOBAL,
)

# Decimal degrees, as text: a signed document holds no floats.
Latitude = Annotated[str, Field(pattern=r"^-?(90|[1-8]?[0-9](\.[0-9]{1,6})?)$")]
Longitude = Annotated[str, Field(pattern=r"^-?(180|(1[0-7][0-9]|[1-9]?[0-9])(\.[0-9]{1,6})?)$")]


class Metro(Part):
    metro_id: CellId
    name: Line
    boundary: Annotated[int, Field(ge=1, le=9999, description="Raised by one each time that the metro is redrawn.")]
    latitude: Latitude | None = None
    longitude: Longitude | None = None

    @model_validator(mode="after")
    def _whole_position(self) -> Self:
        if (self.latitude is None) != (self.longitude is None):
            raise ValueError("give both latitude and longitude, or neither")
        return self

    @property
    def position(self) -> tuple[float, float] | None:
        """Latitude and longitude, if the metro has a place on the map."""
        return (float(self.latitude), float(self.longitude)) if self.latitude and self.longitude else None


class Metros(Document):
    """The metros that a proposal may declare. The list is never derived from records."""

    metros: Annotated[tuple[Metro, ...], Field(max_length=MAX_METROS)]

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        """Whatever their letter case, since some file systems would give two such ids one file."""
        ids = Counter([GLOBAL, *(metro.metro_id.casefold() for metro in self.metros)])
        if twice := [metro_id for metro_id, times in ids.items() if times > 1]:
            raise ValueError(f"metro_id {twice[0]} is taken; each metro needs its own, and none may be {GLOBAL}")
        return self
