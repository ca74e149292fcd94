"""Prints the table in docs/settings.md from the settings' own classes."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic import TypeAdapter

from afoot_proto.home import Section
from afoot_runtime.settings import Settings

HEADING = "| key | default | meaning |\n|---|---|---|\n"


def main() -> None:
    Section.__pydantic_config__["use_attribute_docstrings"] = True  # too slow to leave on
    schema = TypeAdapter(Settings).json_schema()
    print(HEADING, *_rows(schema, schema["$defs"], ""), sep="", end="")


def _rows(section: dict[str, Any], sections: dict[str, Any], start: str) -> Iterator[str]:
    for name, key in section["properties"].items():
        holders = {".": key, "[].": key.get("items"), ".NAME.": key.get("additionalProperties")}
        if inner := [(joint, each["$ref"]) for joint, each in holders.items() if each and "$ref" in each]:
            ((joint, reference),) = inner
            yield from _rows(sections[reference.rpartition("/")[2]], sections, start + name + joint)
        else:
            default = "required" if name in section.get("required", ()) else _written(key.get("default"))
            yield f"| `{start}{name}` | {default} | {key['description'].removesuffix('.')} |\n"


def _written(default: object) -> str:
    return "" if default in (None, "", []) else f"`{re.sub(r'(?<=:00):00', '', str(default).lower())}`"


if __name__ == "__main__":
    main()
