"""`afoot assess`."""

import json
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.analyze import noting, output
from afoot.cli.progress import progress
from afoot_proto.mobility import TESTS, Assessment, Test
from afoot_runtime.errors import AfootError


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
    from afoot_capture.inputs import files_in
    from afoot_runtime.spreadsheets import csv_text

    if report and report == csv:
        raise AfootError("--report and --csv name the same file")
    analyzer = assessing.analyzer_for(test, config, **unstated)
    before = assessment_files.read_earlier(earlier) if earlier else []
    problems: list[str] = []
    files: list[str] = []
    results: list[Assessment] = []
    for name in inputs:
        with noting(problems):
            files += files_in(name)
    with ExitStack() as outputs:
        report, csv = (path and output(outputs, path, [*files, str(earlier)]) for path in (report, csv))
        for file in files:
            with noting(problems):
                with progress(Path(file).name) as show:
                    found = list(
                        assessing.assessments(
                            analyzer, test, file, Scale(height, distance), lambda s: show(s.skeletons.t_s, s.expected_s)
                        )
                    )
                for each in found:
                    print(
                        json.dumps(assessing.to_json(each)) if as_json else assessment_files.as_text(each), flush=True
                    )
                results += found
        if not results:  # leaves any earlier output files as they were
            raise click.exceptions.Exit(2)
        if report:
            report.write_text(write_report(results, before, analyzer.settings.zone), "utf-8", "replace")
        if csv:
            csv.write_text("".join(csv_text([assessment_files.as_rows(results)])), "utf-8", "replace", newline="")
    raise click.exceptions.Exit(2 if problems else 0)
