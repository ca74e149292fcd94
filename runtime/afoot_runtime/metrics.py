"""Everything that `/metrics` reports."""

from prometheus_client import Counter, Gauge, Histogram

SECONDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5)

FRAMES = Counter("afoot_frames", "Frames decoded", ["camera"])
CAMERA_ONLINE = Gauge("afoot_camera_online", "1 while the camera delivers frames", ["camera"])
HANDLED = Counter("afoot_messages", "Messages handled", ["service"])
DROPPED = Counter("afoot_messages_dropped", "Messages that a newer one replaced", ["service"])
FAILURES = Counter("afoot_message_failures", "Messages whose handling failed", ["service"])
HANDLING_SECONDS = Histogram("afoot_handling_seconds", "Time to handle a message", ["service"], buckets=SECONDS)
LATENCY_SECONDS = Histogram("afoot_latency_seconds", "From a frame's time to /api/state", buckets=SECONDS)
OPEN_INCIDENTS = Gauge("afoot_open_incidents", "Incidents that have not ended")
DELIVERIES = Counter("afoot_deliveries", "Attempts to post to a webhook", ["result"])
