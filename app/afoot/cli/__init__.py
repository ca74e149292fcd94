"""The command line. Each command imports its machinery when it runs, so that all of them start quickly."""

import sys
from typing import Annotated

import typer

from afoot.cli import analyze, evaluate, models, train, watch
from afoot_runtime.errors import AfootError

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (watch.demo, watch.watch, analyze.analyze, evaluate.evaluate, train.train):
    app.command()(command)
app.add_typer(models.app, name="models")


@app.callback(invoke_without_command=True)
def afoot(context: typer.Context, version: Annotated[bool, typer.Option("--version")] = False) -> None:
    """Watches over a person who lives alone, and gets help when someone is on the floor."""
    if version:
        from importlib import metadata

        print(metadata.version("afoot"))
        raise typer.Exit
    if not context.invoked_subcommand:
        print(context.get_help())


def run() -> int:
    try:
        return app(standalone_mode=False, prog_name="afoot") or 0
    except typer.TyperException as error:
        problem = error.format_message()
    except AfootError as error:
        problem = str(error)
    except typer.Abort:
        return 130
    print(f"afoot: {' '.join(problem.splitlines())}", file=sys.stderr)
    return 2
