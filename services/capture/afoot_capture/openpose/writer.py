"""Writes skeleton messages as OpenPose would have."""

from collections import Counter
from pathlib import Path

from afoot_capture.openpose.files import file_name, file_text
from afoot_proto.observations import Skeletons
from afoot_runtime.errors import AfootError


class FolderWriter:
    def __init__(self, folder: Path) -> None:
        self._folder, self._names = folder, Counter[str]()
        self._video, self._last = "", ("", 0)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            if any(folder.glob("*.json")):  # frames of two runs would pass for one recording
                raise AfootError(f"{folder} already holds JSON files; name a new or empty folder")
        except OSError as error:
            raise AfootError(f"cannot write to {folder}: {error.strerror}") from None

    def __call__(self, source: str, skeletons: Skeletons) -> None:
        if source != self._last[0] or skeletons.frame <= self._last[1]:
            self._names[(stem := Path(source).absolute().stem.lstrip(".")).casefold()] += 1
            self._video = stem if (times := self._names[stem.casefold()]) == 1 else f"{stem} ({times})"
        self._last, path = (source, skeletons.frame), self._folder / file_name(self._video, skeletons.frame)
        try:
            path.write_text(file_text(skeletons.people))
        except OSError as error:
            raise AfootError(f"cannot write {path}: {error.strerror}") from None
