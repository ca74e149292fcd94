"""The JSON files that OpenPose writes with `--write_json`: one for each frame."""
