"""Depth for real colour clips, and a RealSense made of librealsense's software device."""

import gc
import math
import time

import cv2
import numpy as np
import pyrealsense2 as rs

from afoot_keypoints import masks
from afoot_proto.observations import Depth
from support.video import FPS, watch

SERIAL = "841512070"
WIDER = 0.8  # the depth lens's focal length, of the colour lens's: without aligning, nothing would fit


class Room:
    """A camera that looks down on a floor, with a wall behind."""

    def __init__(self, size=(320, 240), height_m=2.2, down_deg=28, roll_deg=0, wall_m=7):
        self.size, self.height_m, self.focal = size, height_m, 0.9 * size[0]
        down, roll = math.radians(down_deg), math.radians(roll_deg)
        columns, rows = np.meshgrid(*((side / 2 - np.arange(side)) / self.focal for side in size))
        rows = rows * math.cos(roll) + columns * math.sin(roll)
        self._rise, self._ahead = rows * math.cos(down) - math.sin(down), rows * math.sin(down) + math.cos(down)
        self.empty = np.minimum(self.level(0), self.upright(wall_m))

    def level(self, height_m):
        return (height_m - self.height_m) / np.minimum(self._rise, -1e-6)

    def upright(self, ahead_m):
        return ahead_m / np.maximum(self._ahead, 1e-6)

    def ahead_m(self, row):
        row = int(np.clip(row, 0, self.size[1] - 1))
        return (self.empty * self._ahead)[row, self.size[0] // 2]

    def as_sensed(self, metres, random, holes=0.15):
        """With a stereo camera's noise and holes."""
        noisy = metres + random.normal(size=metres.shape) * 0.002 * metres**2
        gaps = cv2.resize(random.random(metres[::3, ::3].shape), self.size, interpolation=cv2.INTER_NEAREST) < holes
        mm = np.where(gaps | (noisy > 10), 0, 1000 * noisy).astype(np.uint16)
        return Depth(mm, (self.focal, self.focal), (self.size[0] / 2, self.size[1] / 2))


def depth_of_fall(analyzer, images, lands_s, bed_m, holes=0.15):
    """The person stands on the floor, and from `lands_s` lies on something that high."""
    room, random, people = Room(images[0].shape[1::-1]), np.random.default_rng(1), {}
    watch(analyzer, images, lambda step: people.update((step.frame.frame, each) for each in step.skeletons.people))
    empty, person, depths = room.empty.copy(), None, []
    left, top, right, bottom = (int(side) for side in people[max(people)].box)
    bed = np.s_[max(0, top - 15) : bottom + 15, max(0, left - 15) : right + 15]
    empty[bed] = np.minimum(empty, room.level(bed_m))[bed]
    for index in range(len(images)):
        metres, person = empty.copy(), people.get(index, person)
        if person:
            joints, body = np.array(person.keypoints), masks.of_box(person.box, empty.shape)
            if person.seen:
                body = masks.widened(masks.of_skeleton(joints[:, :2], joints[:, 2] > 0, 120, empty.shape), 7)
            surface = room.level(bed_m + 0.2) if index >= lands_s * FPS else room.upright(room.ahead_m(person.box[3]))
            metres = np.where(body, np.minimum(surface, metres), metres)
        depths.append(room.as_sensed(metres, random, holes))
    return depths


class SoftwareCamera:
    def __init__(self, like: Depth, fps=FPS):
        (rows, columns), self._fps, self._count = like.mm.shape, fps, 0
        self.device, self._like, self._streams = rs.software_device(), like, []
        self.device.register_info(rs.camera_info.serial_number, SERIAL)
        kinds = (rs.stream.depth, rs.format.z16, 2, WIDER), (rs.stream.color, rs.format.rgb8, 3, 1)
        for uid, (kind, layout, bpp, zoom) in enumerate(kinds):
            lens, stream = rs.intrinsics(), rs.video_stream()
            lens.width, lens.height, lens.model = columns, rows, rs.distortion.none
            (lens.fx, lens.fy), (lens.ppx, lens.ppy) = np.multiply(like.focal_px, zoom), like.centre_px
            stream.type, stream.fmt, stream.bpp, stream.uid, stream.index = kind, layout, bpp, uid, 0
            stream.width, stream.height, stream.fps, stream.intrinsics = columns, rows, fps, lens
            sensor = self.device.add_sensor(kind.name)
            self._streams.append((sensor, sensor.add_video_stream(stream, True), bpp))
        self._streams[0][0].add_read_only_option(rs.option.depth_units, 0.0005)
        same_place = rs.extrinsics()
        same_place.rotation, same_place.translation = np.eye(3).ravel().tolist(), [0, 0, 0]
        self._streams[0][1].register_extrinsics_to(self._streams[1][1], same_place)
        self.device.create_matcher(rs.matchers.default)

    def show(self, image, depth):
        shrink = cv2.getRotationMatrix2D(self._like.centre_px, 0, WIDER)
        units = 2 * cv2.warpAffine(depth.mm, shrink, depth.mm.shape[::-1], flags=cv2.INTER_NEAREST)
        self._count += 1
        for (sensor, profile, bpp), pixels in zip(self._streams, (units, image), strict=True):
            frame = rs.software_video_frame()
            frame.pixels, frame.bpp, frame.stride = np.ascontiguousarray(pixels), bpp, bpp * pixels.shape[1]
            frame.timestamp, frame.domain = 5000 + 1000 * self._count / self._fps, rs.timestamp_domain.hardware_clock
            frame.frame_number, frame.profile = self._count + 7 * bpp, profile.as_video_stream_profile()
            frame.depth_units = 0.0005
            sensor.on_video_frame(frame)

    def record(self, path, images, depths):
        """Faster than real time: the frames' own stamps hold the pace."""
        recorder = rs.recorder(str(path), self.device)
        for sensor, profile, _ in self._streams:
            sensor.open(profile)
            sensor.start(lambda _: None)
        for image, depth in zip(images, depths, strict=True):
            self.show(image, depth)
            time.sleep(0.02)
        time.sleep(0.3)
        for sensor, _, _ in self._streams:
            sensor.stop()
            sensor.close()
        del recorder
        gc.collect()
        return path
