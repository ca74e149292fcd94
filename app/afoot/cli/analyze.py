"""`afoot analyze`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from afoot.cli import options
from afoot.cli.progress import progress
from afoot_runtime.errors import AfootError
from afoot_runtime.files import replacing

if TYPE_CHECKING:
    from afoot.analysis import Analysis, Analyzer, Step

Writer = Callable[["Step"], object]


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
    from afoot_capture.inputs import files_in

    analyzer = Analyzer(config, every_frame=every_frame or bool(write_json), threads=threads, **unstated)
    problems: list[str] = []
    files: list[str] = []
    for name in inputs:
        with noting(problems):
            files += files_in(name)
    done = 0
    with _writers(files, keypoints, render, with_picture) as writers:
        if write_json:
            from afoot_capture.openpose.writer import FolderWriter

            write = FolderWriter(write_json)
            writers.append(lambda step: write(step.source, step.skeletons))
        for file in files:
            with noting(problems):
                for analysis in _analyse(analyzer, file, camera, writers):
                    print(json.dumps(analysis.to_json()) if as_json else timeline(analysis), flush=True)
                    done += 1
        if not done:  # leaves any earlier output files as they were
            raise click.exceptions.Exit(2)
    raise click.exceptions.Exit(2 if problems else 0)


def _analyse(analyzer: "Analyzer", file: str, camera: str | None, writers: list[Writer]) -> "list[Analysis]":
    with progress(Path(file).name) as show:

        def on_step(step: "Step") -> None:
            show(step.skeletons.t_s, step.expected_s)
            for write in writers:
                write(step)

        return list(analyzer(file, camera, on_step))


@contextmanager
def noting(problems: list[str]) -> Iterator[None]:
    """One bad input does not stop the rest."""
    try:
        yield
    except AfootError as error:
        if str(error) not in problems:
            print(f"afoot: {error}", file=sys.stderr)
        problems.append(str(error))


def output(outputs: ExitStack, path: Path, taken: list[str]) -> Path:
    """Where to write, so that the file appears whole when `outputs` closes, or not at all."""
    if path.resolve() in {Path(file).resolve() for file in taken} or path.is_dir():
        raise AfootError(f"{path} is an input, a folder or another output; name a new file to write")
    if path.is_char_device() or path.is_fifo():
        return path
    try:
        return outputs.enter_context(replacing(path))
    except OSError as error:
        raise AfootError(f"cannot write {path}: {error.strerror}") from None


@contextmanager
def _writers(files: list[str], keypoints: Path | None, render: Path | None, picture: bool) -> Iterator[list[Writer]]:
    from afoot_capture.skeleton_files import to_line

    writers: list[Writer] = []
    with ExitStack() as outputs:

        def begin(path: Path) -> Path:
            return output(outputs, path, [*files, *[str(path)] * (keypoints == render)])

        if keypoints:
            lines = outputs.enter_context(begin(keypoints).open("w"))
            writers.append(lambda step: lines.write(to_line(step.source, step.skeletons, step.postures)))
        if render:
            from afoot.render import Renderer

            writers.append(outputs.enter_context(closing(Renderer(begin(render), picture))))
        yield writers
