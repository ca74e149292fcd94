"""Options that several commands share."""

import re
from pathlib import Path

import click

PATH = click.Path(path_type=Path, readable=False)


def _check_size(context: click.Context, option: click.Parameter, size: str | None) -> None:
    if size and not re.fullmatch(r"[1-9]\d*[xX][1-9]\d*", size):
        raise click.BadParameter("write it as WIDTHxHEIGHT, such as 640x480")


config = click.option("--config", type=PATH, metavar="FILE", help="Settings file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
fps = click.option("--fps", type=click.FloatRange(0.01, 1000), default=30, help="Rate of an input that states none.")
size = click.option(
    "--size", metavar="WxH", callback=_check_size, expose_value=False, help="Picture size of an input that states none."
)
