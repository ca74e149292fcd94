"""What a webhook is told."""

import hashlib
import json
from dataclasses import dataclass

from afoot_proto.incidents import Event, Incident, rfc3339

HEADINGS = {"alert": "Someone is on the floor", "acknowledged": "Help is on the way", "resolved": "Over"}


@dataclass(frozen=True, slots=True)
class Delivery:
    id: str
    incident: str
    event: str
    target: str
    body: str  # JSON, without the delivery's id

    @classmethod
    def to(cls, target: str, incident: str, event: str, body: str) -> "Delivery":
        return cls(digest(f"{incident} {event} {target}"), incident, event, target, body)

    def payload(self) -> dict[str, object]:
        return {**json.loads(self.body), "delivery_id": self.id}


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def message(incident: Incident, event: Event, now_s: float) -> str:
    return f"{HEADINGS[event]} ({incident.camera}): {incident.reason(now_s)}."


def body(incident: Incident, event: Event, now_s: float) -> str:
    return json.dumps(
        {
            "id": incident.id,
            "event": event,
            "kind": incident.kind,
            "camera": incident.camera,
            "started_at": rfc3339(incident.start_s),
            "message": message(incident, event, now_s),
            "fell": incident.fell,
            "doubtful": incident.doubtful,
        }
    )
