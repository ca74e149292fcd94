"""What `analyze` and `assess` share: many inputs, of which a bad one does not stop the rest, and whole outputs."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import click

from afoot.cli.progress import progress
from afoot_runtime.errors import AfootError
from afoot_runtime.files import replacing

if TYPE_CHECKING:
    from afoot.analysis import Step

OnStep = Callable[["Step"], None]
Result = TypeVar("Result")


class Batch:
    def __init__(self, inputs: Iterable[str]) -> None:
        from afoot_capture.inputs import files_in

        self.writers: list[Callable[[Step], object]] = []
        self._problems: set[str] = set()
        self._files: list[str] = []
        for name in inputs:
            with self._noting():
                self._files += files_in(name)
        self._taken = {Path(file).resolve() for file in self._files}

    def output(self, outputs: ExitStack, path: Path, *read: Path | None) -> Path:
        """Where to write, so that the file appears whole when `outputs` closes, or not at all."""
        if path.resolve() in self._taken | {each.resolve() for each in read if each} or path.is_dir():
            raise AfootError(f"{path} is an input, a folder or another output; name a new file to write")
        self._taken.add(path.resolve())
        if path.is_char_device() or path.is_fifo():
            return path
        try:
            return outputs.enter_context(replacing(path))
        except OSError as error:
            raise AfootError(f"cannot write {path}: {error.strerror}") from None

    def results(self, work: Callable[[str, OnStep], Iterable[Result]]) -> Iterator[Result]:
        """If there is none it exits, which leaves any earlier output files as they were."""
        count = 0
        for file in self._files:
            found: list[Result] = []
            with self._noting(), progress(Path(file).name) as show:
                found = list(work(file, partial(self._step, show)))
            count += len(found)
            yield from found
        if not count:
            raise click.exceptions.Exit(2)

    def exit(self) -> None:
        raise click.exceptions.Exit(2 if self._problems else 0)

    def _step(self, show: Callable[[float, float], None], step: "Step") -> None:
        show(step.skeletons.t_s, step.expected_s)
        for write in self.writers:
            write(step)

    @contextmanager
    def _noting(self) -> Iterator[None]:
        try:
            yield
        except AfootError as error:
            if str(error) not in self._problems:
                print(f"afoot: {error}", file=sys.stderr)
            self._problems.add(str(error))
