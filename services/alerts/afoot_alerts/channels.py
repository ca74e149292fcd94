"""The ways out: a webhook, or anything that Apprise speaks."""

import logging
from functools import cache
from typing import Any, Protocol
from urllib.parse import quote, urlencode

import httpx

from afoot_alerts.notices import Payload
from afoot_proto.incidents import TECHNICAL
from afoot_runtime import urls
from afoot_runtime.errors import AfootError

logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs whole URLs
logging.getLogger("apprise").propagate = False  # and this, addresses and what servers answer

TIME_OUT = httpx.Timeout(6.0, connect=4.0)
# Shared, as each takes a megabyte and 20 ms, and a finished request holds on to it until the garbage is collected.
_tls = cache(httpx.create_ssl_context)


class UndeliveredError(Exception):
    """Its text holds no secret."""


class Channel(Protocol):
    name: str
    longest_retry_s: float

    def send(self, payload: Payload) -> None: ...


def open_channel(url: str) -> Channel:
    """An address that could never work is refused now. Nothing is sent."""
    return Webhook(url.strip()) if urls.scheme(url.strip()) in ("http", "https") else AppriseChannel(url.strip())


def attempt(channel: Channel, payload: Payload) -> str | None:
    """What went wrong, if anything."""
    try:
        channel.send(payload)
    except UndeliveredError as error:
        return str(error)
    except Exception as error:  # whatever it is; its text may hold the address
        return type(error).__name__
    return None


class Unusable:
    """Stands for a saved address that Apprise has stopped accepting, so that the others still work."""

    name, longest_retry_s = "an address", 3600.0

    def send(self, payload: Payload) -> None:
        raise UndeliveredError("it is no longer valid; save it again")


class Webhook:
    longest_retry_s = 4.0  # with the time-outs, under 15 s from one try to the next

    def __init__(self, url: str) -> None:
        try:
            self.url = httpx.URL(urls.spellings(url)[0])
        except (httpx.InvalidURL, ValueError):
            self.url = httpx.URL()
        if not self.url.host:
            raise AfootError("a webhook to notify must be a valid http:// or https:// URL")
        self.name = urls.redacted(url)

    def send(self, payload: Payload) -> None:
        self.request("POST", payload)

    def request(self, method: str, payload: Payload | None = None) -> None:
        with httpx.stream(method, self.url, json=payload, timeout=TIME_OUT, verify=_tls()) as reply:
            if not reply.is_success:
                raise UndeliveredError(f"status {reply.status_code}")


class AppriseChannel:
    longest_retry_s = 10.0  # mail and SMS services lock out those who knock too often

    def __init__(self, url: str) -> None:
        import apprise  # slow to import, and webhooks do not need it

        self._url, self.name = url, f"{urls.scheme(url)}://"  # some keep their secret where the host would be
        # With no images, a phone has nothing to fetch from a third party.
        self._asset = apprise.AppriseAsset(app_id="Afoot", app_desc="Afoot", app_url="", image_url_mask="")
        if not urls.scheme(url) or not (plugin := self._plugin(url)):
            raise AfootError(
                "an address to notify must be a webhook (https://…) or one that Apprise knows, "
                "such as ntfys://ntfy.sh/topic, tgram://… or mailtos://…"
            )
        self._is_ntfy = urls.scheme(url) in ("ntfy", "ntfys")
        if self._is_ntfy and plugin.mode == "cloud" and "ntfy.sh" not in url and "mode=cloud" not in url:
            raise AfootError("an ntfy address to notify needs both its server and its topic: ntfys://ntfy.sh/topic")

    def send(self, payload: Payload) -> None:
        import apprise

        url, text = self._url, payload["message"]
        urgent = payload["event"] in ("alert", "reminder", "question") and payload["kind"] not in TECHNICAL
        if self._is_ntfy:
            buttons = "; ".join(
                f'http, "{label}", {to}, clear=true' for label, to in payload.get("actions", {}).items()
            )
            extras = {"priority": "max" if urgent else "", "actions": buttons, "click": payload.get("link")}
            added = urlencode(
                {key: value for key, value in extras.items() if value and f"{key}=" not in url}, quote_via=quote
            )
            url += ("&" if "?" in url else "?") + added if added else ""
        elif link := payload.get("link"):
            text += f"\n\nAnswer here: {link}"
        heading = " ".join(payload["title"].split())  # it becomes a header
        mood = apprise.NotifyType.FAILURE if urgent else apprise.NotifyType.INFO
        sender = apprise.Apprise(self._plugin(url), asset=self._asset)
        if not sender.notify(text, heading, mood, apprise.NotifyFormat.TEXT):
            raise UndeliveredError("it cannot be reached, or refuses the message")

    def _plugin(self, url: str) -> Any:
        import apprise

        return apprise.Apprise.instantiate(url, asset=self._asset)
