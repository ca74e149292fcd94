"""The JSON Lines files that `--keypoints` writes: skeleton messages, which replay without the video."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from afoot_proto.observations import Postures, Skeletons
from afoot_proto.skeleton import JOINTS
from afoot_runtime.errors import AfootError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

MAX_LINE_BYTES = 1 << 18
BOM = b"\xef\xbb\xbf"


def to_line(source: str, skeletons: Skeletons, postures: Postures) -> str:
    posture = {person.person: person.posture for person in postures.people}
    line = {"source": source, **asdict(replace(skeletons, people=()))}
    del line["camera"], line["epoch"]
    line["people"] = [
        {
            "person": person.person,
            "seen": person.seen,
            "box": person.box,
            "posture": posture.get(person.person, "unknown"),
            "keypoints": person.keypoints,
            "region": person.region and asdict(person.region),
            "clarity": person.clarity,
        }
        | ({"joints_m": person.joints_m} if person.joints_m else {})
        | ({"heights": asdict(person.heights)} if person.heights else {})
        for person in skeletons.people
    ]
    tracked = {person.person for person in skeletons.people}
    line["people"] += [
        {"person": p.person, "seen": False, "box": p.box, "posture": p.posture, "keypoints": [[0, 0, 0]] * len(JOINTS),
         "tracked": False}
        for p in postures.people
        if p.person not in tracked
    ]  # fmt: skip
    return json.dumps(line, separators=(",", ":")) + "\n"


def is_skeleton_file(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(256).removeprefix(BOM).lstrip().startswith(b"{")


class SkeletonRecording:
    """The lines of one source."""

    def __init__(self, path: Path, offset: int, first: Skeletons) -> None:
        self._path, self._offset, self._start_s = path, offset, first.t_s
        self.name, self.last, self.count, self.truncated = first.camera, first, 0, False
        self.frames, self.duration_s, self.expected_s = 0, 0.0, 0.0

    def add(self, skeletons: Skeletons) -> None:
        self.last, self.count, self.frames = skeletons, self.count + 1, skeletons.frame + 1
        self.duration_s = self.expected_s = skeletons.t_s * self.frames / max(skeletons.frame, 1)

    def __iter__(self) -> Iterator[Skeletons]:
        return (_parse(line) for _, _, line in islice(_lines(self._path, self._offset), self.count))


def read_skeleton_file(path: Path) -> list[SkeletonRecording]:
    """Check the whole file, and split it where one source ends and the next begins."""
    recordings: list[SkeletonRecording] = []
    for number, offset, line in _lines(path, 0):
        try:
            skeletons = _parse(line)
        except ValueError as error:
            if recordings and not line.endswith((b"\n", b"}")):
                recordings[-1].truncated = True
                break
            raise AfootError(f"{path}, line {number}: not as --keypoints writes it: {error}") from None
        if not recordings or skeletons.camera != recordings[-1].name or skeletons.frame == 0:
            recordings.append(SkeletonRecording(path, offset, skeletons))
        elif skeletons.t_s < recordings[-1].last.t_s:
            raise AfootError(f"{path}, line {number}: t_s goes backwards")
        recordings[-1].add(skeletons)
    return recordings


def _lines(path: Path, offset: int) -> Iterator[tuple[int, int, bytes]]:
    with path.open("rb") as file:
        file.seek(offset)
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE_BYTES + 1), b""), 1):
            if len(line) > MAX_LINE_BYTES:
                raise AfootError(f"{path}, line {number}: longer than {MAX_LINE_BYTES} bytes")
            if line.removeprefix(BOM).strip():
                yield number, offset, line
            offset += len(line)


def _parse(line: bytes) -> Skeletons:
    from pydantic import ValidationError
    from pydantic_core import from_json

    fields = from_json(line.removeprefix(BOM), allow_inf_nan=False)
    if not isinstance(fields, dict) or not isinstance(fields.get("people"), list):
        raise ValueError("no list of people")
    people = [person for person in fields["people"] if not isinstance(person, dict) or person.get("tracked", True)]
    try:
        return _adapter().validate_python({**fields, "camera": fields.get("source", ""), "people": people})
    except ValidationError as errors:
        error = errors.errors()[0]
        raise ValueError(f"{'.'.join(map(str, error['loc']))}: {error['msg']}") from None


@cache
def _adapter() -> "TypeAdapter[Skeletons]":
    from pydantic import TypeAdapter  # slow to import, and videos do not need it

    return TypeAdapter(Skeletons)
