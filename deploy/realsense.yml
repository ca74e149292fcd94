# Gives the capture service a RealSense on USB, for 'source: realsense' in afoot.yml. See docs/realsense.md.
#   docker compose -f docker-compose.yml -f deploy/realsense.yml up --build
services:
  capture:
    image: afoot:realsense
    build:
      context: .
      dockerfile: deploy/Dockerfile
      args: {REALSENSE: pyrealsense2==2.59.2.11152}
    # A camera gets new device files each time that it is plugged in, so a list of them would not outlast that.
    # The rules still refuse all but video and USB devices.
    volumes: ["/dev:/dev", "/run/udev:/run/udev:ro"]
    device_cgroup_rules: ["c 81:* rw", "c 189:* rw"]
    group_add: ["${VIDEO_GID:-44}"]
