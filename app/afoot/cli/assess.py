"""`afoot assess`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.batch import Batch
from afoot_proto.mobility import TESTS, Assessment, Test


@click.command()
@click.argument("test", type=click.Choice(TESTS, case_sensitive=False))
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.as_json
@click.option("--report", type=options.PATH, metavar="FILE", help="Write a report, as one HTML file.")
@click.option("--csv", type=options.PATH, metavar="FILE", help="Write a row for each trial.")
@click.option("--earlier", type=options.PATH, metavar="FILE", help="For the report: lines that --json printed before.")
@click.option("--height", type=click.FloatRange(0.5, 2.5), metavar="METRES", help="For gait: the person's height.")
@click.option(
    "--distance", type=click.FloatRange(1, 200), metavar="METRES", help="For gait: each straight walk's length."
)
@options.config
@options.unstated
def assess(
    test: Test,
    inputs: tuple[str, ...],
    as_json: bool,
    report: Path | None,
    csv: Path | None,
    earlier: Path | None,
    height: float | None,
    distance: float | None,
    config: Path | None,
    **unstated: Any,
) -> None:
    """Time a mobility test in recordings: Timed Up and Go, chair stands, or gait.

    An INPUT is anything that 'afoot analyze' reads. Nothing is stored or sent.
    """
    from afoot import assessing, assessment_files
    from afoot_activity.mobility.gait import Scale
    from afoot_activity.mobility.report import report as write_report
    from afoot_runtime.spreadsheets import csv_text

    analyzer, scale = assessing.analyzer_for(test, config, **unstated), Scale(height, distance)
    before = assessment_files.read_earlier(earlier) if earlier else []
    batch, results = Batch(inputs), list[Assessment]()
    with ExitStack() as outputs:
        report, csv = (path and batch.output(outputs, path, earlier) for path in (report, csv))
        for each in batch.results(lambda file, on_step: assessing.assessments(analyzer, test, file, scale, on_step)):
            print(json.dumps(assessing.to_json(each)) if as_json else assessment_files.as_text(each), flush=True)
            results.append(each)
        if report:
            report.write_text(write_report(results, before, analyzer.settings.zone), "utf-8", "replace")
        if csv:
            csv.write_text("".join(csv_text([assessment_files.as_rows(results)])), "utf-8", "replace", newline="")
    batch.exit()
