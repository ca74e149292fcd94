"""Each message's JSON form. `python -m afoot_proto.schemas FOLDER` writes their JSON Schemas."""

import json
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, fields, make_dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import TypeAdapter

from afoot_proto.catalogue import MESSAGES, VERSION
from afoot_proto.limits import Pixel, Within
from afoot_proto.observations import Frame

PIXELS = "image", "depth"


@dataclass(frozen=True)
class DepthHeader:
    """The body's last `bytes` are the depth map, after the JPEG: little-endian 16-bit millimetres, through zlib."""

    bytes: Annotated[int, Within(1, 1 << 22)]
    width: Annotated[int, Within(1, 1024)]
    height: Annotated[int, Within(1, 1024)]
    focal_px: tuple[Annotated[float, Within(1, 1e6)], Annotated[float, Within(1, 1e6)]]
    centre_px: tuple[Pixel, Pixel]


FrameHeader = make_dataclass(
    "FrameHeader",
    [(each.name, each.type, field(default=each.default)) for each in fields(Frame) if each.name not in PIXELS]
    + [("depth", DepthHeader | None, field(default=None))],
    namespace={"__doc__": "The `frame` header of a message whose body is a JPEG."},
)


adapter: Callable[[type], TypeAdapter[Any]] = cache(lambda kind: TypeAdapter(FrameHeader if kind is Frame else kind))


def schema_files() -> dict[str, str]:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return {
        f"{VERSION}/{each.name}.json": json.dumps(dialect | adapter(each.kind).json_schema(), indent=1) + "\n"
        for each in MESSAGES
    }


if __name__ == "__main__":
    for name, text in schema_files().items():
        (path := Path(sys.argv[1]) / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
