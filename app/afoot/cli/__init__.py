"""The command line. Each command imports its machinery when it runs, so that all of them start quickly."""

import sys

import click

from afoot.cli import analyze, assess, evaluate, models, reproduce, ros, train, upkeep, watch
from afoot_runtime.errors import AfootError

COMMANDS = [
    watch.demo, watch.watch, watch.service, analyze.analyze, assess.assess, evaluate.evaluate, train.train,
    reproduce.reproduce, models.models, upkeep.doctor, upkeep.test_alert, upkeep.backup, upkeep.restore, ros.ros,
]  # fmt: skip


@click.group(commands=COMMANDS, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110})
@click.version_option(package_name="afoot")
def afoot() -> None:
    """Watches over a person who lives alone, and gets help when someone is on the floor."""


def run() -> int:
    try:
        return afoot(standalone_mode=False, prog_name="afoot") or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        problem = error.format_message()
    except AfootError as error:
        problem = str(error)
    except click.Abort:
        return 130
    print(f"afoot: {' '.join(problem.splitlines())}", file=sys.stderr)
    return 2
