"""`afoot analyze`."""

import json
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from afoot.cli.options import Config, Fps, Json, Size
from afoot.cli.progress import progress
from afoot_runtime.errors import AfootError
from afoot_runtime.files import replacing

if TYPE_CHECKING:
    from afoot.analysis import Analysis, Analyzer, Step

Writer = Callable[["Step"], object]


def analyze(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Videos, pictures, keypoints files, folders.")],
    config: Config = None,
    as_json: Json = False,
    keypoints: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the skeletons, as JSON Lines.")] = None,
    render: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the skeletons, as video or picture.")] = None,
    with_picture: Annotated[bool, typer.Option("--with-picture", help="Render on top of the real picture.")] = False,
    every_frame: Annotated[bool, typer.Option("--every-frame", help="Find joints in every frame.")] = False,
    threads: Annotated[int, typer.Option(min=1, max=256, help="Threads for the pose networks.")] = 1,
    camera: Annotated[str | None, typer.Option(metavar="NAME", help="Use this camera's zones and rotation.")] = None,
    fps: Fps = 30,
    size: Size = None,
) -> None:
    """Find the postures and incidents in recordings. Nothing is stored or sent."""
    from afoot.analysis import Analyzer
    from afoot.timeline import timeline
    from afoot_capture.inputs import files_in

    analyzer = Analyzer(config, every_frame=every_frame, threads=threads, fps=fps)
    problems: list[str] = []
    files: list[str] = []
    for name in inputs:
        with _noting(problems):
            files += files_in(name)
    done = 0
    with _writers(files, keypoints, render, with_picture) as writers:
        for file in files:
            with _noting(problems):
                for analysis in _analyse(analyzer, file, camera, writers):
                    print(json.dumps(analysis.to_json()) if as_json else timeline(analysis), flush=True)
                    done += 1
        if not done:  # leaves any earlier output files as they were
            raise typer.Exit(2)
    raise typer.Exit(2 if problems else 0)


def _analyse(analyzer: "Analyzer", file: str, camera: str | None, writers: list[Writer]) -> "list[Analysis]":
    with progress(Path(file).name) as show:

        def on_step(step: "Step") -> None:
            show(step.skeletons.t_s, step.expected_s)
            for write in writers:
                write(step)

        return list(analyzer(file, camera, on_step))


@contextmanager
def _noting(problems: list[str]) -> Iterator[None]:
    """One bad input does not stop the rest."""
    try:
        yield
    except AfootError as error:
        if str(error) not in problems:
            print(f"afoot: {error}", file=sys.stderr)
        problems.append(str(error))


@contextmanager
def _writers(files: list[str], keypoints: Path | None, render: Path | None, picture: bool) -> Iterator[list[Writer]]:
    from afoot_capture.skeleton_files import to_line

    writers: list[Writer] = []
    with ExitStack() as outputs:

        def begin(path: Path) -> Path:
            if path.resolve() in {Path(file).resolve() for file in files} or path.is_dir() or keypoints == render:
                raise AfootError(f"{path} is an input, a folder or another output; name a new file to write")
            if path.is_char_device() or path.is_fifo():
                return path
            try:
                return outputs.enter_context(replacing(path))
            except OSError as error:
                raise AfootError(f"cannot write {path}: {error.strerror}") from None

        if keypoints:
            lines = outputs.enter_context(begin(keypoints).open("w"))
            writers.append(lambda step: lines.write(to_line(step.source, step.skeletons, step.postures)))
        if render:
            from afoot.render import Renderer

            writers.append(outputs.enter_context(closing(Renderer(begin(render), picture))))
        yield writers
