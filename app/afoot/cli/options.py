"""Options that several commands share."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar, get_args

import click

from afoot_proto.home import Layout

Command = TypeVar("Command", bound=Callable[..., object])
PATH = click.Path(path_type=Path, readable=False)


def _size(context: click.Context, option: click.Parameter, size: str | None) -> tuple[int, int] | None:
    if not size:
        return None
    if not (sides := re.fullmatch(r"([1-9]\d{0,4})[xX]([1-9]\d{0,4})", size)):
        raise click.BadParameter("write it as WIDTHxHEIGHT, such as 640x480")
    return int(sides[1]), int(sides[2])


class _Layout(click.Choice[str]):
    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        """OpenPose itself writes BODY_25."""
        return re.sub(r"[_-]", "", str(choice)).lower()


def unstated(command: Command) -> Command:
    """The options for what an input does not say of itself."""
    layouts = _Layout(get_args(Layout))
    layout = click.option("--layout", type=layouts, help="Order of the joints in OpenPose's files.")
    size = click.option("--size", metavar="WxH", callback=_size, help="Picture size of an input that states none.")
    fps = click.option(
        "--fps", type=click.FloatRange(0.01, 1000), default=30, help="Rate of an input that states none."
    )
    return fps(size(layout(command)))


config = click.option("--config", type=PATH, metavar="FILE", help="Settings file.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
