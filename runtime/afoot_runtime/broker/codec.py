"""Messages as AMQP: a frame is a JPEG with a header, and all else is JSON."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import partial
from typing import Any
from urllib.parse import quote

import numpy as np
import simplejpeg
from pika import BasicProperties, DeliveryMode

from afoot_proto.catalogue import BY_KIND, BY_NAME, VERSION
from afoot_proto.observations import Depth, Frame
from afoot_proto.schemas import DepthHeader, FrameHeader, adapter

JPEG_QUALITY = 90
MAX_JSON_BYTES = 1 << 20
MAX_JPEG_BYTES = 4 << 20
MAX_JPEG_SIDE_PX = 4096
MAX_KEY_WORD = 200  # a routing key holds 255 bytes


@dataclass(frozen=True, slots=True)
class Packet:
    exchange: str
    key: str
    body: bytes
    properties: BasicProperties


def encode(message: Any) -> Packet:
    entry = BY_KIND[type(message)]
    mode = DeliveryMode.Persistent if entry.keeper else DeliveryMode.Transient
    properties = BasicProperties("application/json", type=f"{entry.name}.{VERSION}", delivery_mode=mode)
    if isinstance(message, Frame):
        depth, packed = _packed(message.depth) if message.depth else (None, b"")
        header = FrameHeader(
            **{each.name: getattr(message, each.name) for each in fields(FrameHeader)} | {"depth": depth}
        )
        properties.content_type, properties.headers = "image/jpeg", {"frame": adapter(Frame).dump_json(header).decode()}
        body = simplejpeg.encode_jpeg(np.ascontiguousarray(message.image), JPEG_QUALITY, colorsubsampling="420")
        return Packet(entry.exchange, f"frame.{message.worker}", body + packed, properties)
    camera = getattr(message, "camera", None)
    word = f".{quote(camera, safe='').replace('.', '%2E')[:MAX_KEY_WORD]}" if isinstance(camera, str) else ""
    return Packet(entry.exchange, entry.name + word, adapter(entry.kind).dump_json(message), properties)


def decode(packet: Packet, wanted: frozenset[type]) -> tuple[Callable[[], object], str | None]:
    """A function that gives the message, and a frame's camera. Either step can raise `ValueError`."""
    entry = BY_NAME.get(str(packet.key).partition(".")[0])
    if not entry or entry.kind not in wanted:
        raise ValueError("its routing key names no message that this service reads")
    if len(packet.body) > (limit := MAX_JPEG_BYTES if entry.kind is Frame else MAX_JSON_BYTES):
        raise ValueError(f"it is larger than {limit} bytes")
    if entry.kind is Frame:
        header = _parse(Frame, str((packet.properties.headers or {}).get("frame")))
        return partial(_frame, header, packet.body), header.camera
    message = _parse(entry.kind, packet.body)
    return lambda: message, None


def _parse(kind: type, text: str | bytes) -> Any:
    try:
        return adapter(kind).validate_json(text)
    except ValueError:  # its own text quotes the message, which may hold a secret
        raise ValueError(f"it does not fit the schema of {BY_KIND[kind].name}") from None


def _packed(depth: Depth) -> tuple[DepthHeader, bytes]:
    packed, (height, width) = zlib.compress(depth.mm.astype("<u2").tobytes(), 1), depth.mm.shape
    return DepthHeader(len(packed), width, height, depth.focal_px, depth.centre_px), packed


def _unpacked(header: DepthHeader, packed: bytes) -> Depth:
    try:
        numbers = zlib.decompressobj().decompress(packed, 2 * header.width * header.height)
    except zlib.error:
        raise ValueError("its depth map is damaged") from None
    return Depth(np.frombuffer(numbers, "<u2").reshape(header.height, header.width), header.focal_px, header.centre_px)


def _frame(header: Any, jpeg: bytes) -> Frame:
    depth = header.depth and _unpacked(header.depth, jpeg[-header.depth.bytes :])
    if not jpeg or max(simplejpeg.decode_jpeg_header(jpeg)[:2]) > MAX_JPEG_SIDE_PX:
        raise ValueError(f"its picture is empty, or has a side of over {MAX_JPEG_SIDE_PX} pixels")
    return Frame(**vars(header) | {"depth": depth}, image=simplejpeg.decode_jpeg(jpeg, fastupsample=True))
