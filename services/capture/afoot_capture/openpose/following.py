"""A folder that OpenPose may still be writing to."""

import hashlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

import numpy as np
import watchfiles

from afoot_capture.cameras import SILENT_S
from afoot_capture.hints import Hints
from afoot_capture.openpose.files import NAME, read_people
from afoot_capture.openpose.folders import sample, videos_in
from afoot_capture.openpose.reader import ENOUGH, Reader
from afoot_proto.observations import Skeletons
from afoot_runtime.errors import AfootError

POLL_MS = 50
LISTEN_S = 0.6  # for a new file, before the old ones are taken for a recording
RECENT_S = 10.0  # an older file in a folder that grows is history
WRITING_S = 0.5  # a file that cannot be read has this long to be finished
BURST_S = 0.012  # no camera is faster, so files this close together were held up or copied
MAX_WAITING = 10_000


class FollowedFolder:
    """Its files play as a recording until a new one appears. From then on, restarts included, it is a camera."""

    def __init__(self, folder: Path, hints: Hints, clock: Callable[[], float], data_dir: Path | None) -> None:
        self._folder, self._clock, self._step_s = folder, clock, 1 / hints.fps
        digest = hashlib.sha256(bytes(folder.resolve())).hexdigest()[:16]
        self._mark = data_dir and data_dir / f"growing-{digest}"
        self._listed_s = time.time()
        old = [] if self._mark and self._mark.exists() else [path for each in videos_in(folder) for _, path in each]
        self._reader, self._unstudied = Reader(folder, hints), list[np.ndarray]()
        self._reader.study(sample(old) or [])
        self._waiting, self.replaying = deque(old), bool(old)
        self._read: deque[tuple[Path, float]] = deque(maxlen=64)  # with when each was written
        self.stopping = threading.Event()
        self._frames, self._t_s, self._replay_s = count(), 0.0, 0.0

    def __iter__(self) -> Iterator[Skeletons]:
        heard_s, first = self._clock(), True
        self._replay_s = heard_s + LISTEN_S
        try:
            for changes in watchfiles.watch(
                self._folder, watch_filter=None, debounce=POLL_MS, step=POLL_MS // 2, rust_timeout=POLL_MS,
                yield_on_timeout=True, recursive=False, stop_event=self.stopping,
            ):  # fmt: skip
                names = [Path(name).name for change, name in changes if change != watchfiles.Change.deleted]
                self._take_up([*(self._missed() if first else ()), *(self._folder / name for name in names)])
                first = False
                for skeletons in self._due():
                    heard_s = self._clock()
                    yield skeletons
                if not self.replaying and self._clock() - heard_s > SILENT_S:
                    raise AfootError("OpenPose writes nothing there")
        except OSError:
            raise AfootError("its folder is gone, or cannot be watched") from None

    def _missed(self) -> list[Path]:
        """What was written while the folder was not being watched."""
        since_s = max(self._listed_s, time.time() - RECENT_S, self._read[-1][1] if self._read else 0)
        changed = self._folder.stat().st_mtime > since_s
        return [path for path in self._folder.iterdir() if _written_s(path) > since_s] if changed else []

    def _take_up(self, changed: Iterable[Path]) -> None:
        """By when they were written, as an OpenPose that restarts begins its numbers again."""
        if not (new := sorted((_written_s(path), path) for path in set(changed) if NAME.fullmatch(path.name))):
            return
        if self.replaying:
            self._waiting = deque(path for path in self._waiting if _written_s(path) > time.time() - RECENT_S)
            self.replaying = False
        if self._mark:
            with suppress(OSError):
                self._mark.touch(0o600)
            self._mark = None
        known = set(self._waiting)
        self._waiting += [path for at_s, path in new if path not in known and (path, at_s) not in self._read]
        while len(self._waiting) > MAX_WAITING:
            self._waiting.popleft()

    def _due(self) -> Iterator[Skeletons]:
        while self._waiting:
            written_s = _written_s(path := self._waiting[0])
            if (t_s := self._time_of(path, written_s)) > self._clock():
                return
            try:
                people = read_people(path)
            except AfootError as error:
                if 0 <= time.time() - written_s < WRITING_S:
                    return
                self._reader.skip(error)
                self._waiting.popleft()
                continue
            self._read.append((self._waiting.popleft(), written_s))
            self._t_s = t_s
            self._study(people)
            yield self._reader.skeletons(people, next(self._frames), t_s)

    def _time_of(self, path: Path, written_s: float) -> float:
        now_s = self._clock()
        last, last_written_s = self._read[-1] if self._read else (path, 0.0)
        if self.replaying and not self._read:
            return self._replay_s
        if self.replaying or abs(written_s - last_written_s) < BURST_S:
            frames = _number(path) - _number(last)
            return max(self._t_s + self._step_s * (frames if 0 < frames * self._step_s < RECENT_S else 1), now_s - 1)
        return max(self._t_s + 1e-3, now_s - min(max(time.time() - written_s, 0), RECENT_S))

    def _study(self, people: list[np.ndarray]) -> None:
        """A folder that began empty shows its layout and its size only bit by bit."""
        self._unstudied += people
        if len(self._unstudied) >= ENOUGH:
            batch, self._unstudied = self._unstudied, []
            self._reader.study(batch)


def _number(path: Path) -> int:
    name = NAME.fullmatch(path.name)
    return int(name["frame"]) if name else 0


def _written_s(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0
