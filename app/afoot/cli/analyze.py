"""`afoot analyze`."""

import json
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click

from afoot.cli import options
from afoot.cli.batch import Batch


@click.command()
@click.argument("inputs", nargs=-1, required=True, metavar="INPUT...")
@options.config
@options.as_json
@click.option("--keypoints", type=options.PATH, metavar="FILE", help="Write the skeletons, as JSON Lines.")
@click.option("--write-json", type=options.PATH, metavar="DIR", help="Write every frame's skeletons as OpenPose does.")
@click.option("--render", type=options.PATH, metavar="FILE", help="Draw the skeletons, as a video or a picture.")
@click.option("--with-picture", is_flag=True, help="Render on top of the real picture.")
@click.option("--every-frame", is_flag=True, help="Find joints in every frame, moving or still.")
@click.option("--threads", type=click.IntRange(1, 256), default=1, help="Threads for the pose networks.")
@click.option("--camera", metavar="NAME", help="Use this camera's zones and rotation.")
@options.unstated
def analyze(
    inputs: tuple[str, ...],
    config: Path | None,
    as_json: bool,
    keypoints: Path | None,
    write_json: Path | None,
    render: Path | None,
    with_picture: bool,
    every_frame: bool,
    threads: int,
    camera: str | None,
    **unstated: Any,
) -> None:
    """Find postures, activities and incidents in recordings.

    An INPUT is a video, a picture, a RealSense recording, a file that --keypoints wrote, a folder of OpenPose's JSON
    files, or a folder of any of those. Nothing is stored or sent.
    """
    from afoot.analysis import Analyzer
    from afoot.timeline import timeline
    from afoot_capture.openpose.writer import FolderWriter
    from afoot_capture.skeleton_files import to_line

    analyzer = Analyzer(config, every_frame=every_frame or bool(write_json), threads=threads, **unstated)
    batch = Batch(inputs)
    with ExitStack() as outputs:
        if keypoints:
            lines = outputs.enter_context(batch.output(outputs, keypoints).open("w"))
            batch.writers.append(lambda step: lines.write(to_line(step.source, step.skeletons, step.postures)))
        if render:
            from afoot.render import Renderer

            batch.writers.append(outputs.enter_context(closing(Renderer(batch.output(outputs, render), with_picture))))
        if write_json:
            write = FolderWriter(write_json)
            batch.writers.append(lambda step: write(step.source, step.skeletons))
        for analysis in batch.results(lambda file, on_step: analyzer(file, camera, on_step)):
            print(json.dumps(analysis.to_json()) if as_json else timeline(analysis), flush=True)
    batch.exit()
