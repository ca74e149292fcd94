"""Set-up: cameras, zones, contacts and the home. Addresses go in, and never come out."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, Field

from afoot_gateway.service import GatewayService
from afoot_gateway.web.common import (
    Body,
    Borrowed,
    Doorkeeper,
    Gateway,
    Name,
    Text,
    Visitor,
    answered,
    known_camera,
    problems,
)
from afoot_proto.commands import CameraTest
from afoot_proto.home import Camera, Contact, PageSettings, Zones
from afoot_proto.incidents import rfc3339
from afoot_runtime import urls
from afoot_runtime.errors import AfootError

MAX_CAMERAS, MAX_CONTACTS, MAX_ZONES = 32, 20, 50
TEST_WAIT_S = 25.0

router = APIRouter(prefix="/api/setup", responses=problems(400, 404, 503))


class CameraSetup(BaseModel):
    name: str
    address: str  # its scheme and host only
    in_file: bool
    zones: Zones
    file_zones: Zones


class ContactSetup(BaseModel):
    name: str
    ways: list[str]  # each address's scheme only
    in_file: bool


class SnapshotRecord(BaseModel):
    at: str
    camera: str
    by: str
    refusal: str | None


class SetupReply(BaseModel):
    visitor: str
    name: str
    has_password: bool
    cameras: list[CameraSetup]
    contacts: list[ContactSetup]
    notify: list[str]
    public_url: str
    time_zone: str
    utc_offset_s: float
    in_file: list[str]  # which of those two the settings file decides
    keep_days: int
    snapshots: list[SnapshotRecord]


class NewCamera(Body):
    name: Name
    source: Text
    rotate: Literal[0, 90, 180, 270] = 0
    goes_dark: bool = False

    def checked(self) -> Camera:
        """Never a file: whoever can log in must not be able to read the server's."""
        if (
            not (self.source.isascii() and self.source.isdecimal())
            and urls.scheme(self.source) not in urls.CAMERA_SCHEMES
            and not urls.REALSENSE.fullmatch(self.source)
        ):
            raise HTTPException(
                400, "A camera's address starts with rtsp(s):// or http(s)://, or is a webcam's number, or realsense"
            )
        return Camera(self.source, self.rotate, goes_dark=self.goes_dark)


class CameraZones(Body):
    camera: Text
    zones: Zones


class NewContact(Body):
    name: Name
    urls: Annotated[list[Text], Field(min_length=1, max_length=10)]


class Home(Body):
    public_url: Text = ""
    time_zone: Text = ""


class TestReply(BaseModel):
    worked: bool
    details: list[str]


@router.get("")
def setup(gateway: Gateway, access: Doorkeeper, visitor: Visitor) -> SetupReply:
    settings, file, page = gateway.settings, gateway.saved.file, gateway.saved.page
    offset = datetime.now().astimezone(settings.zone).utcoffset()
    return SetupReply(
        visitor=visitor,
        name=settings.name,
        has_password=access.has_password,
        cameras=[
            CameraSetup(
                name=name,
                address=urls.redacted(camera.source),
                in_file=name not in page.cameras or name in file.cameras,
                zones=page.zones.get(name, Zones()),
                file_zones=file.cameras[name].zones if name in file.cameras else Zones(),
            )
            for name, camera in settings.cameras.items()
        ],
        contacts=[
            ContactSetup(name=each.name, ways=list(map(urls.scheme, each.urls)), in_file=each in file.contacts)
            for each in settings.contacts
        ],
        notify=list(map(urls.scheme, settings.notify)),
        public_url=settings.public_url,
        time_zone=settings.time_zone,
        utc_offset_s=offset.total_seconds() if offset else 0,
        in_file=[key for key in Home.model_fields if getattr(file, key)],
        keep_days=settings.keep_days,
        snapshots=[
            SnapshotRecord(at=rfc3339(t_s), camera=camera, by=by, refusal=refusal)
            for t_s, camera, by, refusal in gateway.history.snapshots(10)
        ],
    )


@router.put("/camera", status_code=204)
def save_camera(gateway: Gateway, body: NewCamera) -> None:
    """Add one, or replace the one of this name."""
    _not_in_file(body.name in gateway.saved.file.cameras)
    _save(gateway, lambda page: replace(page, cameras=page.cameras | {body.name: body.checked()}))


@router.delete("/camera", status_code=204)
def remove_camera(gateway: Gateway, name: str) -> None:
    known_camera(gateway, name)
    _not_in_file(name in gateway.saved.file.cameras)

    def without(page: PageSettings) -> PageSettings:
        cameras = {key: camera for key, camera in page.cameras.items() if key != name}
        return replace(page, cameras=cameras, zones={key: zones for key, zones in page.zones.items() if key != name})

    _save(gateway, without)


@router.post("/camera/test")
async def test_camera(gateway: Gateway, body: NewCamera) -> TestReply:
    """Try for one picture, and save nothing."""
    reply = await answered(gateway, CameraTest(secrets.token_hex(8), body.checked()), TEST_WAIT_S)
    return TestReply(worked=not reply.problem, details=[reply.problem] if reply.problem else list(reply.details))


@router.put("/zones", status_code=204)
def save_zones(gateway: Gateway, body: CameraZones) -> None:
    """They replace those that the page saved, and add to those in the settings file."""
    known_camera(gateway, body.camera)
    _save(gateway, lambda page: replace(page, zones=page.zones | {body.camera: body.zones}))


@router.put("/contact", status_code=204)
def save_contact(skills: Borrowed, gateway: Gateway, body: NewContact) -> None:
    """Add one at the end, or replace the one of this name."""
    _not_in_file(any(each.name == body.name for each in gateway.saved.file.contacts))
    try:
        for url in body.urls:
            skills.check_address(url)
    except AfootError as error:
        raise HTTPException(400, str(error)) from None
    new = {body.name: Contact(body.name, tuple(body.urls))}
    _save(gateway, lambda page: replace(page, contacts=tuple(({c.name: c for c in page.contacts} | new).values())))


@router.post("/contact/first", status_code=204)
def put_contact_first(gateway: Gateway, name: str) -> None:
    """First among the page's contacts. Those in the settings file come before them."""
    _saved_contact(gateway, name)
    _save(gateway, lambda page: replace(page, contacts=tuple(sorted(page.contacts, key=lambda c: c.name != name))))


@router.delete("/contact", status_code=204)
def remove_contact(gateway: Gateway, name: str) -> None:
    _saved_contact(gateway, name)
    _save(gateway, lambda page: replace(page, contacts=tuple(each for each in page.contacts if each.name != name)))


@router.post("/contact/test")
async def test_contact(gateway: Gateway, name: str | None = None) -> TestReply:
    """Send a test to one contact, or to everyone."""
    reply = await answered(gateway, gateway.command("test", contact=name), TEST_WAIT_S)
    return TestReply(worked=not reply.problem, details=list(reply.details or [reply.problem or ""]))


@router.put("/home", status_code=204)
def save_home(gateway: Gateway, body: Home) -> None:
    _save(gateway, lambda page: replace(page, public_url=body.public_url, time_zone=body.time_zone))


def _not_in_file(in_file: bool) -> None:
    if in_file:
        raise HTTPException(400, "That name is in the settings file, and can be changed only there")


def _saved_contact(gateway: GatewayService, name: str) -> None:
    if all(each.name != name for each in gateway.saved.page.contacts):
        raise HTTPException(404, "No such contact was saved on the page")


def _save(gateway: GatewayService, edit: Callable[[PageSettings], PageSettings]) -> None:
    def within_limits(page: PageSettings) -> PageSettings:
        page = edit(page)
        most_zones = max((len(each.rest + each.floor + each.ignore) for each in page.zones.values()), default=0)
        if len(page.cameras) > MAX_CAMERAS or len(page.contacts) > MAX_CONTACTS or most_zones > MAX_ZONES:
            raise ValueError(
                f"At most {MAX_CAMERAS} cameras, {MAX_CONTACTS} contacts, and {MAX_ZONES} zones for a camera"
            )
        return page

    try:
        gateway.saved.change(within_limits)
    except ValueError as error:
        raise HTTPException(400, str(error)) from None
