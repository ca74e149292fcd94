"""Reads a labels.csv: how each clip ends."""

import csv
import io
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from afoot_proto.observations import Posture
from afoot_runtime.errors import AfootError
from afoot_runtime.files import read_text

ENDS = ("floor", "furniture", "safe", "unclear")
NUMBERS = ("fall_start_s", "fall_end_s", "people")
MAX_BYTES = 10_000_000


@dataclass(frozen=True)
class Clip:
    name: str
    path: Path
    room: str
    ends: str
    posture: str  # the last one; may be empty
    fall_start_s: float | None
    fall_end_s: float | None
    people: int  # how many end on the floor


def read_labels(path: Path) -> list[Clip]:
    path = path / "labels.csv" if path.is_dir() else path
    text = read_text(path, MAX_BYTES, "a labels file holds at most", "not UTF-8 text; save it as 'CSV UTF-8'")
    heading = next((line for line in text.splitlines() if "clip" in line.lower() and "ends" in line.lower()), "")
    rows = csv.reader(io.StringIO(text), delimiter=max(",;\t|", key=heading.count), skipinitialspace=True)
    clips: dict[str, Clip] = {}
    try:
        filled = (cells for row in rows if any(cells := [cell.strip() for cell in row]))
        headings = ([_word(cell) for cell in cells] for cells in filled)
        if not (columns := next((words for words in headings if {"clip", "ends"} <= set(words)), None)):
            raise AfootError(f"{path}: no row names the columns 'clip' and 'ends'")
        if twice := [column for column in columns if column and columns.count(column) > 1]:
            raise ValueError(f"there are two columns named '{twice[0]}'")
        for cells in filled:
            if any(cells[len(columns) :]):
                raise ValueError("more cells than columns")
            row = dict(zip(columns, cells, strict=False))
            if rows.dialect.delimiter != ";":  # semicolons come with decimal commas
                _check_commas(row)
            clip = _clip(row, path.parent)
            if clips.setdefault(clip.name, clip) is not clip:
                raise ValueError(f"{clip.name} is listed twice")
    except (ValueError, csv.Error) as error:
        raise AfootError(f"{path}, line {rows.line_num}: {error}") from None
    return list(clips.values())


def _check_commas(row: dict[str, str]) -> None:
    for column in NUMBERS:
        if re.fullmatch(r"[1-9]\d{0,2},\d{3}", cell := row.get(column, "")):
            raise ValueError(f"'{column}' is {cell!r}; write {cell.replace(',', '')} or {cell.replace(',', '.')}")


def _clip(row: dict[str, str], folder: Path) -> Clip:
    name, ends, posture = row.get("clip", ""), _word(row.get("ends", "")), _word(row.get("posture", ""))
    name = name.replace("\\", "/")  # as Windows writes a path
    if not name or "\0" in name:
        raise ValueError("no clip is named")
    if ends not in ENDS:
        raise ValueError(f"'ends' is {ends!r}, not one of {', '.join(ENDS)}")
    if posture not in ("", *get_args(Posture)):
        raise ValueError(f"'posture' is {posture!r}, not one of {', '.join(get_args(Posture))}")
    start_s, end_s, people = (_number(row, column) for column in NUMBERS)
    if start_s is not None and end_s is not None and end_s < start_s:
        raise ValueError("the fall ends before it starts")
    return Clip(name, folder / name, row.get("room", ""), ends, posture, start_s, end_s, int(people or 1))


def _word(cell: str) -> str:
    return "_".join(cell.lower().split())


def _number(row: dict[str, str], column: str) -> float | None:
    if not (cell := row.get(column)):
        return None
    try:
        if 0 <= (number := float(cell.replace(",", "."))) < math.inf:
            return number
    except ValueError:
        pass
    raise ValueError(f"'{column}' is {cell!r}, not a number from 0 up")
