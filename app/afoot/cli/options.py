"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated

import typer


def _check_size(size: str | None) -> str | None:
    if size and not re.fullmatch(r"[1-9]\d*[xX][1-9]\d*", size):
        raise typer.BadParameter("write it as WIDTHxHEIGHT, such as 640x480")
    return size


Config = Annotated[Path | None, typer.Option(metavar="FILE", help="Settings file.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Fps = Annotated[float, typer.Option(min=0.01, max=1000, help="Frame rate of an input that states none.")]
Size = Annotated[
    str | None, typer.Option(metavar="WxH", callback=_check_size, help="Picture size of an input that states none.")
]
