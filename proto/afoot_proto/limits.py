"""Values with a limit. Pydantic checks it when a message is read, and need not be imported before that."""

from dataclasses import dataclass
from typing import Annotated, Any


@dataclass(frozen=True)
class Within:
    low: float
    high: float

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | {"ge": self.low, "le": self.high}


@dataclass(frozen=True)
class Items:
    least: int
    most: int

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | {"min_length": self.least, "max_length": self.most}


@dataclass(frozen=True)
class Matching:
    pattern: str

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return handler(source) | {"pattern": self.pattern}


LATEST_S = 1e10  # so that each time is a date that can be written

Seconds = Annotated[float, Within(0, LATEST_S)]
Number = Annotated[float, Within(-1e12, 1e12)]  # JSON could not store NaN or infinity again
Whole = Annotated[int, Within(-(2**53), 2**53)]  # what SQLite and JavaScript both hold exactly
Metres = Annotated[float, Within(-1e6, 1e6)]
Pixel = Annotated[float, Within(-1e6, 1e6)]
Side = Annotated[int, Within(1, 1_000_000)]
