"""Where the commands that work on a home find its settings."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import click

from afoot.cli.options import PATH

if TYPE_CHECKING:
    from afoot_runtime.settings import Settings

DEFAULT_CONFIG = Path("afoot.yml")

data_dir_option = click.option("--data-dir", type=PATH, metavar="DIR", help="Where the history is kept (afoot-data).")


def settings_path(config: Path | None) -> Path | None:
    return config or (DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else None)


def live_settings(config: Path | None, data_dir: Path | None = None) -> "Settings":
    from afoot_runtime.settings_file import load_settings

    settings = load_settings(settings_path(config))
    return replace(settings, data_dir=data_dir or settings.data_dir)
