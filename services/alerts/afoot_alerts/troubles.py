"""Incidents that last as long as a condition does: a silent camera or service, a home without movement."""

import hashlib
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from afoot_proto.home import DEMO_NAME
from afoot_proto.incidents import Incident, Kind


@dataclass(frozen=True, slots=True)
class Findings:
    """A subject in neither list is in doubt, and its incident stays as it is."""

    t_s: float
    troubles: tuple[Incident, ...]  # each is due, and is named again for as long as it lasts
    mended: frozenset[str]  # subjects


def subject(incident: Incident) -> str:
    return subject_of(incident.kind, incident.camera or incident.service)


def subject_of(kind: Kind, name: str | None = None) -> str:
    return f"{kind} {name or ''}"


def moot(still_open: Iterable[Incident], cameras: Collection[str], t_s: float) -> Findings:
    """What ends when its camera is removed. Someone on the floor does not, unless they were only the demo's figure."""
    gone = (each for each in still_open if each.camera not in cameras)
    ending = (each for each in gone if each.kind == "camera_offline" or each.camera == DEMO_NAME)
    return Findings(t_s, (), frozenset(map(subject, ending)))


def trouble(kind: Kind, name: str | None, cause: str, since_s: float, t_s: float) -> Incident:
    camera, service = (name, None) if kind == "camera_offline" else (None, name)
    return Incident(digest(f"{kind} {name} {t_s}")[:16], kind, since_s, t_s, camera, service, cause)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]
