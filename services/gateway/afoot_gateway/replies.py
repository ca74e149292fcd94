"""The bodies that the HTTP API answers with. Times are RFC 3339, in UTC."""

from pydantic import BaseModel

from afoot_proto.incidents import Incident, Kind, rfc3339
from afoot_proto.observations import Descent, PersonPosture, Posture


class PersonReply(BaseModel):
    person: int
    posture: Posture
    activity: str | None = None
    since: str

    @classmethod
    def of(cls, person: PersonPosture) -> "PersonReply":
        return cls(person=person.person, posture=person.posture, since=rfc3339(person.since_s))


class CameraReply(BaseModel):
    name: str
    online: bool
    problem: str | None
    updated_at: str | None
    people: list[PersonReply]


class IncidentReply(BaseModel):
    id: str
    kind: Kind
    camera: str
    person: int
    fell: bool
    started_at: str
    alerted_at: str | None
    acknowledged_at: str | None
    ended_at: str | None
    how: Descent
    doubtful: bool
    outcome: str | None
    reason: str
    numbers: dict[str, float]

    @classmethod
    def of(cls, incident: Incident, now_s: float) -> "IncidentReply":
        return cls(
            id=incident.id,
            kind=incident.kind,
            camera=incident.camera,
            person=incident.person,
            fell=incident.fell,
            started_at=rfc3339(incident.start_s),
            alerted_at=moment(incident.alert_s),
            acknowledged_at=moment(incident.acknowledged_s),
            ended_at=moment(incident.end_s),
            how=incident.how,
            doubtful=incident.doubtful,
            outcome=incident.outcome,
            reason=incident.reason(now_s),
            numbers=incident.numbers,
        )


class StateReply(BaseModel):
    cameras: list[CameraReply]
    incidents: list[IncidentReply]


class IncidentsReply(BaseModel):
    incidents: list[IncidentReply]
    next: str | None


class LyingDownReply(BaseModel):
    camera: str
    person: int
    since: str


class HealthReply(BaseModel):
    status: str
    services: dict[str, bool]


def moment(t_s: float | None) -> str | None:
    return None if t_s is None else rfc3339(t_s)
