"""Intel RealSense cameras and their recordings: colour, with depth aligned to it."""
