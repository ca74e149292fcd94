"""From sensor_msgs/Image and CompressedImage to JPEG. Pillow does it: cv_bridge would bring all of OpenCV."""

from __future__ import annotations

import io
from typing import Any

from PIL import Image

QUALITY = 90
JPEG_START, PNG_START = b"\xff\xd8", b"\x89PNG"
# Each encoding's bytes in a pixel, Pillow's mode, and Pillow's name for the order of those bytes.
LAYOUTS = {
    "rgb8": (3, "RGB", "RGB"),
    "bgr8": (3, "RGB", "BGR"),
    "8UC3": (3, "RGB", "BGR"),  # what cv_bridge calls an OpenCV picture that was given no encoding
    "rgba8": (4, "RGB", "RGBX"),
    "bgra8": (4, "RGB", "BGRX"),
    "mono8": (1, "L", "L"),
    "8UC1": (1, "L", "L"),
    "mono16": (2, "L", "L;16"),
    "yuv422": (2, "LA", "LA"),
    "yuv422_yuy2": (2, "LA", "LA"),
}
LUMA_BYTE = {"yuv422": 1, "yuv422_yuy2": 0}  # UYVY and YUYV
# Video's luma runs from 16 to 235 and its chroma from 16 to 240; JPEG's use the whole byte.
FULL_LUMA = [min(255, max(0, round((level - 16) * 255 / 219))) for level in range(256)]
FULL_CHROMA = [min(255, max(0, round((level - 128) * 255 / 224) + 128)) for level in range(256)]


def from_image(message: Any) -> bytes:
    """Raises `ValueError`, with the reason, for what is no picture."""
    encoding, width, height, step = message.encoding, message.width, message.height, message.step
    if encoding not in LAYOUTS:
        hint = "; image_proc makes image_color of it" if encoding.startswith("bayer") else ""
        raise ValueError(f"its encoding {encoding[:20]!r} is not one of {', '.join(LAYOUTS)}{hint}")
    pixel_bytes, mode, order = LAYOUTS[encoding]
    if min(width, height) < 2 or step < width * pixel_bytes or len(message.data) < step * height:
        raise ValueError(f"{len(message.data)} bytes in rows of {step} are no {width}x{height} {encoding} picture")
    if encoding == "mono16" and message.is_bigendian:
        order += "B"
    picture = Image.frombytes(mode, (width, height), message.data, "raw", order, step)
    return _jpeg(_from_yuv(picture, LUMA_BYTE[encoding]) if encoding in LUMA_BYTE else picture)


def from_compressed(message: Any) -> bytes:
    """Its `format` is free text, so the data decides."""
    if message.data.startswith(JPEG_START):
        return bytes(message.data)
    if not message.data.startswith(PNG_START):
        raise ValueError(f"its {message.format[:40]!r} data is neither JPEG nor PNG")
    try:
        picture = Image.open(io.BytesIO(message.data))
        if picture.mode.startswith("I"):  # 16-bit grey, which `convert` would clip and not scale
            return _jpeg(picture.convert("I").point(lambda level: level * (1 / 256)).convert("L"))
        return _jpeg(picture.convert("RGB"))
    except (OSError, SyntaxError, Image.DecompressionBombError):
        raise ValueError("its PNG cannot be decoded") from None


def _from_yuv(pairs: Image.Image, luma_byte: int) -> Image.Image:
    """Each pixel has its luma, and U or V in turn."""
    width, height = pairs.width // 2 * 2, pairs.height
    bands = pairs.crop((0, 0, width, height)).split()
    chroma = Image.frombytes("LA", (width // 2, height), bands[1 - luma_byte].point(FULL_CHROMA).tobytes())
    u, v = (band.resize((width, height)) for band in chroma.split())
    return Image.merge("YCbCr", (bands[luma_byte].point(FULL_LUMA), u, v))


def _jpeg(picture: Image.Image) -> bytes:
    file = io.BytesIO()
    picture.save(file, "JPEG", quality=QUALITY)
    return file.getvalue()
