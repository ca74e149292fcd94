"""The addresses in the settings, each with its courier."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

from afoot_alerts import notices
from afoot_alerts.channels import Channel, Unusable, attempt, open_channel
from afoot_alerts.courier import Courier
from afoot_alerts.escalation import EVERYONE, Change, to_those_told
from afoot_alerts.ledger import Ledger
from afoot_alerts.notices import Delivery, Payload
from afoot_alerts.troubles import digest
from afoot_proto.activities import CheckResult
from afoot_proto.incidents import Incident
from afoot_proto.status import ChannelStatus
from afoot_runtime.errors import AfootError
from afoot_runtime.settings import Settings

QUESTION_LASTS_S = 30.0  # later than this, the alert has gone out or the person is up


def addresses(settings: Settings) -> list[tuple[str, str]]:
    """Each contact's name with each of their URLs, in the order in which they are told."""
    contacts = [(contact.name, url) for contact in settings.contacts for url in contact.urls]
    return [(EVERYONE, url) for url in settings.notify] + contacts


def _every_url(settings: Settings) -> list[str]:
    return [*(url for _, url in addresses(settings)), *settings.ask]


def check_addresses(settings: Settings) -> None:
    for url in _every_url(settings):
        open_channel(url)


def _opened(url: str) -> Channel:
    try:
        return open_channel(url)
    except AfootError:
        return Unusable()


def send_test(settings: Settings, now_s: float, contact: str | None = None) -> list[tuple[str, str | None]]:
    """Try each address once, at the same time. Gives a name for each, and what went wrong."""
    chosen = [(name, _opened(url)) for name, url in addresses(settings) if contact in (None, name)]
    with ThreadPoolExecutor(max(1, len(chosen))) as pool:
        problems = pool.map(lambda each: attempt(each[1], notices.trial(now_s, settings)), chosen)
        return [
            (f"{name} {channel.name}".strip(), problem)
            for (name, channel), problem in zip(chosen, problems, strict=True)
        ]


class PostOffice:
    """An address gets an incident's alert once, and hears nothing else of it before that."""

    def __init__(self, ledger: Ledger, clock: Callable[[], float], alerted: dict[str, list[str]]) -> None:
        """`alerted` is kept up to date, for its owner to store."""
        self._ledger, self._clock, self._alerted = ledger, clock, alerted
        self._settings, self._link_key = Settings(), ""
        self._couriers: dict[str, Courier] = {}

    def configure(self, settings: Settings, link_key: str) -> None:
        wanted = {digest(url): url for url in _every_url(settings)}
        new = {target: _opened(url) for target, url in wanted.items() if target not in self._couriers}
        self._settings, self._link_key = settings, link_key
        for target in self._couriers.keys() - wanted.keys():
            self._couriers.pop(target).stop()
        self._couriers |= {
            target: Courier(channel, self._payload, self._ledger.confirm) for target, channel in new.items()
        }
        self._readdress()
        self.send(delivery for delivery in self._ledger.outbox() if delivery.target in new)
        for target in new:
            self._couriers[target].start()

    def catch_up(self, still_open: Iterable[Incident], now_s: float) -> Iterator[Delivery]:
        """The alerts that addresses have missed by being added since."""
        for incident in still_open:
            change = to_those_told(incident, "alert")
            if change.event:  # an older Afoot kept no list, and had told them all
                self._alerted.setdefault(incident.id, list(self._holders(change.to)))
            yield from self.address(change, now_s)

    def address(self, change: Change, now_s: float) -> Iterator[Delivery]:
        if event := change.event:
            for target, holder in self._recipients(change).items():
                yield notices.delivery(change.incident, event, now_s, self._settings, self._link_key, holder).to(target)

    def ask(self, result: CheckResult) -> None:
        """It is of use for half a minute only, so it is not stored."""
        self.send(notices.check_question(result).to(digest(url)) for url in self._settings.ask)

    def send(self, deliveries: Iterable[Delivery]) -> None:
        for delivery in deliveries:
            self._couriers[delivery.target].send(delivery)

    def status(self) -> tuple[ChannelStatus, ...]:
        couriers = [(name, self._couriers[digest(url)]) for name, url in addresses(self._settings)]
        return tuple(ChannelStatus(each.name, name or None, each.waiting, each.problem) for name, each in couriers)

    def stop(self) -> None:
        for courier in self._couriers.values():
            courier.stop()

    def _holders(self, names: Collection[str] | None = None) -> dict[str, str]:
        """The addresses of these contacts, or of all, each with whose it is."""
        return {digest(url): name for name, url in addresses(self._settings) if names is None or name in names}

    def _recipients(self, change: Change) -> dict[str, str]:
        name = change.incident.id
        if change.event == "question":
            return dict.fromkeys(map(digest, self._settings.ask), "")
        if change.event == "alert":
            alerted = self._alerted.setdefault(name, [])
            new = {target: holder for target, holder in self._holders(change.to).items() if target not in alerted}
            alerted.extend(new)
            return new
        alerted, holders = self._alerted.get(name, []), self._holders() | self._holders(change.to)
        if change.event == "reminder":  # or they would pile up
            holders = {target: holder for target, holder in holders.items() if not self._couriers[target].has(name)}
        return {target: holder for target, holder in holders.items() if target in alerted}

    def _readdress(self) -> None:
        """An alert that waited for an address that is gone, and what followed it, goes to those that are new.

        They are likely its correction.
        """
        if not (targets := list(self._holders())):
            return
        before = self._ledger.targets()
        new = [target for target in targets if target not in before]
        orphans = [each for each in self._ledger.outbox() if each.target not in self._couriers]
        missed = {each.incident: each.target for each in orphans if each.event == "alert"}
        stories = [each for each in orphans if missed.get(each.incident) == each.target and each.event != "question"]
        for name in missed.keys() & self._alerted.keys():
            self._alerted[name] += new
        self._ledger.readdress(orphans, [each.to(target) for each in stories for target in new], targets)

    def _payload(self, delivery: Delivery) -> Payload | None:
        if delivery.event == "question" and self._clock() - delivery.due_s > QUESTION_LASTS_S:
            return None
        return delivery.payload(self._clock(), self._settings.zone)
